#!/usr/bin/env bash
# The examples, built as the documentation says.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_the_guides_program_is_the_example_and_runs() {
    # shellcheck disable=SC2016
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$TESTS/../docs/get-started.md" >saxpy.c
    same_files saxpy.c "$EXAMPLES/saxpy.c"
    succeeds heddle-cc -O2 --target-cuda saxpy.c -o saxpy && succeeds ./saxpy
    says_only "y[999] = 5 on cpu:0"
}

test_the_picture_is_the_same_for_any_threads_and_level() {
    succeeds heddle-cc -O2 -ffp-contract=off --target-cuda "$EXAMPLES/fractal.c" -o fractal -lpng
    HEDDLE_NUM_THREADS=1 HEDDLE_CPU_ARCH=x86-64-v2 succeeds ./fractal one.png
    HEDDLE_NUM_THREADS=5 succeeds ./fractal five.png
    same_files one.png five.png
    (($(wc -c <one.png) > 100000)) || fail "the picture has no detail"
    refuses ./fractal missing/picture.png
    says "cannot save"
}

test_the_bandwidth_table() {
    succeeds "$BUILD/examples/bandwidth"
    says "GB/s" "copy, uint8_t" "triad, double"
}

test_the_benchmark_checks_its_results() {
    succeeds "$BUILD/bench/with_heddle" 16
    says copy_float_prime stencil_float launch_wait
}

run_tests "$@"
