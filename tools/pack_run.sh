#!/usr/bin/env bash
# The entry point of a pack.
# usage: run test [DEVICE...]    the conformance suite, the random kernels and the process tests (default: every device)
#        run sanitize            the conformance suite under compute-sanitizer
#        run bench [SECTION...]  the benchmarks; needs gcc, and nvcc for the GPU's peers
set -euo pipefail
BUILD=$(cd "$(dirname "$0")" && pwd)
export BUILD LD_LIBRARY_PATH=$BUILD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

conformance() { "$@" "$BUILD/tests/conformance" 2>&1 | grep -v '^\[ *\(RUN\|OK\) *\]'; }

run_test() {
    local devices=("$@") device failed=0
    (($#)) || mapfile -t devices < <("$BUILD/bin/heddle" devices | awk '$1 ~ /^[a-z]+:[0-9]+$/ { print $1 }')
    "$BUILD/bin/heddle" devices
    for device in "${devices[@]}"; do
        echo "== $device"
        export HEDDLE_DEVICE=$device
        conformance env TEST_LARGE=1 || failed=1
        "$BUILD/tests/differential" || failed=1
        SCENARIOS_TARGET=$([[ $device == cuda* ]] && echo sm_50 || echo everywhere) bash "$BUILD/tests/runtime/lifetime.sh" || failed=1
        "$BUILD/examples/warp_sum" || failed=1
        [[ $device == opencl* ]] || bash "$BUILD/tests/messages/lifetime.sh" || failed=1
        [[ $device != cuda* ]] || bash "$BUILD/tests/runtime/hardware.sh" || failed=1
    done
    return $failed
}

# Some tests make driver calls fail on purpose.
run_sanitize() { conformance env HEDDLE_DEVICE=cuda compute-sanitizer --error-exitcode 1 --report-api-errors no --leak-check full; }

run_bench() { "$BUILD/bench/run.sh" "$BUILD" "$@"; }

case ${1:-test} in
test | sanitize | bench) "run_${1:-test}" "${@:2}" ;;
*) sed -n 's/^# //; 3,5p' "$0" >&2 && exit 2 ;;
esac
