#!/usr/bin/env bash
# The algorithms on PoCL, as it is and posing as a GPU.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=opencl

test_as_it_is() { "$PROGRAMS/algorithms"; }

test_as_a_gpu_without_double() {
    LAYER_INTEL_GPU=1 LAYER_HIDE=fp64 POCL_WORK_GROUP_SPECIALIZATION=0 "$PROGRAMS/algorithms"
}

run_tests "$@"
