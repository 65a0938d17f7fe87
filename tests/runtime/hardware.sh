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

test_the_pool_yields_when_memory_runs_out() {
    succeeds "$PROGRAMS/scenarios_sm_50" fill_the_device
    says CUDA_ERROR_OUT_OF_MEMORY "MiB are free"
}

run_tests "$@"
