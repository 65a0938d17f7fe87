#!/usr/bin/env bash
# What only a real NVIDIA GPU shows. A pack runs this.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=cuda:0
level=$(heddle devices | awk '$1 == "cuda:0" { print substr($2, 4) }')

# runs_if CONDITION BUILD LEVEL: the build for that architecture runs exactly if the condition holds.
runs_if() {
    if (($1)); then
        succeeds "$PROGRAMS/scenarios_$2" launch
        says_only "cuda:0 ran $3"
    else
        refuses "$PROGRAMS/scenarios_$2" launch
        says HD_ERROR_NO_IMAGE "--target-cuda=sm_$level"
    fi
}

test_images_run_where_they_fit() {
    runs_if "level >= 50" sm_50 50
    runs_if "level >= 80" sm_80 80
    runs_if "level == 90" sm_90a 90
    runs_if "level >= 120" sm_120 120
    runs_if 0 cpu 1
}

test_the_gpu_is_the_default_if_it_has_an_image() {
    HEDDLE_DEVICE='' succeeds "$PROGRAMS/scenarios_sm_50" launch
    says_only "cuda:0 ran 50"
    HEDDLE_DEVICE='' succeeds "$PROGRAMS/scenarios_cpu" launch
    says "using cpu:0 instead of cuda:0" "cpu:0 ran 1"
}

test_a_hidden_gpu_is_absent() {
    CUDA_VISIBLE_DEVICES='' refuses "$PROGRAMS/scenarios_sm_50" launch
    says "no cuda device" CUDA_VISIBLE_DEVICES
}

test_a_fault_reaches_the_wait() {
    refuses "$PROGRAMS/scenarios_sm_50" fault
    says HD_ERROR_KERNEL CUDA_ERROR_ILLEGAL_ADDRESS hd_alloc
}

# The line is the one that the PTX gives to the kernel's store. With sm_50, it is the driver that assembles it.
test_compute_sanitizer_names_the_line() {
    local build line
    PATH=$PATH:/usr/local/cuda/bin
    command -v compute-sanitizer >/dev/null || skip "there is no compute-sanitizer"
    for build in sm_50 everywhere; do
        succeeds heddle inspect --extract $build "$PROGRAMS/scenarios_$build"
        line=$(awk '$1 == ".loc" { line = $3 } $1 ~ /^st\.global/ { print line; exit }' $build/*.ptx)
        ((line > 0)) || fail "the PTX for $build has no lines"
        output=$(compute-sanitizer --print-limit 1 "$PROGRAMS/scenarios_$build" fault 2>&1) || true
        says "Invalid __global__ write" report_architecture "scenarios.c:$line"
    done
}

test_the_pool_yields_when_memory_runs_out() {
    succeeds "$PROGRAMS/scenarios_sm_50" fill_the_device
    says CUDA_ERROR_OUT_OF_MEMORY "MiB are free"
}

run_tests "$@"
