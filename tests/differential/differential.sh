#!/usr/bin/env bash
# The random kernels on PoCL, and the script for long runs.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_pocl() {
    use_opencl pocl
    HEDDLE_DEVICE=opencl POCL_WORK_GROUP_SPECIALIZATION=0 "$PROGRAMS/differential"
}

test_a_long_run_passes() {
    HEDDLE_DEVICE=cpu BATCH=2 succeeds "$TESTS/differential/explore.sh" 100 103 600
    says "4 kernels, 0 failed"
}

test_a_missing_barrier_is_reported() {
    with_heddle wrong.h <<<'#define hd_barrier() (void)0'
    HEDDLE_DEVICE=cpu BATCH=1 refuses "$TESTS/differential/explore.sh" 1000000 1000003 600 -include "$PWD/wrong.h"
    says "with groups of"
}

test_a_difference_is_reported() {
    with_heddle wrong.h <<<'#define hd_global_id(d) (hd_global_id(d) & ~1)'
    HEDDLE_DEVICE=cpu refuses "$TESTS/differential/explore.sh" 1 1 600 -include "$PWD/wrong.h"
    says "seed 1: kernel_1 over" "of item" "1 kernels, 1 failed"
}

run_tests "$@"
