#!/usr/bin/env bash
# The applications, on the device in HEDDLE_DEVICE. Each judges its own answer. SMALL is for devices that are emulated.
# shellcheck source=tests/mpi/common.sh
source "$(dirname "$0")/../mpi/common.sh"

is_right() { succeeds "$@" && says ", within "; }

test_heat_has_the_same_bits_on_any_ranks() {
    local first=
    for count in ${RANKS:-1 2 4 8}; do
        is_right on_ranks "$count" "$BUILD/examples/heat3d" 21 "$([[ -n ${SMALL:-} ]] && echo 5 || echo 60)" 9
        output=$(grep -o 'checksum .*' <<<"$output")
        says_only "${first:=$output}"
    done
}

test_conjugate_gradients() {
    for side in 2 $([[ -n ${SMALL:-} ]] && echo 7 || echo 33); do is_right "$BUILD/examples/conjugate_gradients" "$side"; done
    refuses "$BUILD/examples/conjugate_gradients" 1e3
    says "the side" "from 2 to 640"
}

test_n_body() { is_right "$BUILD/examples/n_body" "$([[ -n ${SMALL:-} ]] && echo 1 || echo 5)"; }

test_lattice_boltzmann() {
    [[ -z ${SMALL:-} ]] || skip "it takes thousands of steps"
    is_right "$BUILD/examples/lattice_boltzmann" 64 flow.png
    (($(wc -c <flow.png) > 20000)) || fail "the picture has no detail"
}

test_monte_carlo() {
    [[ -z ${SMALL:-} ]] || skip "it takes millions of paths"
    succeeds "$BUILD/examples/monte_carlo"
}

test_cublas() {
    [[ $HEDDLE_DEVICE == cuda* && -z ${SMALL:-} && -e $BUILD/examples/with_cublas ]] || skip "it needs an NVIDIA GPU and cuBLAS"
    is_right "$BUILD/examples/with_cublas"
}

run_tests "$@"
