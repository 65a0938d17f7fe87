#!/usr/bin/env bash
# Its memory is never touched, so this large test is quick; but not under a sanitizer.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_a_block_just_under_the_limit_can_be_had() {
    HEDDLE_DEVICE=opencl TEST_LARGE=1 succeeds "$PROGRAMS/algorithms" 'sort_without_memory_for_scratch*'
    says "PASSED  ] 1 test"
}

run_tests "$@"
