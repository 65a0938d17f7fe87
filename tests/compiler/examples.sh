#!/usr/bin/env bash
# The examples, built as the documentation says.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_the_picture_is_the_same_for_any_threads_and_level() {
    succeeds heddle-cc -O2 -ffp-contract=off --target-cuda "$EXAMPLES/fractal.c" -o fractal -lpng
    HEDDLE_NUM_THREADS=1 HEDDLE_CPU_ARCH=x86-64-v2 succeeds ./fractal one.png
    HEDDLE_NUM_THREADS=5 succeeds ./fractal five.png
    same_files one.png five.png
    (($(wc -c <one.png) > 100000)) || fail "the picture has no detail"
    refuses ./fractal missing/picture.png
    says "cannot save"
}

# heat_with SED_SCRIPT: the example with one mistake, which must end as docs/debugging.md shows.
heat_with() {
    sed "$1" "$EXAMPLES/heat.c" >heat.c
    succeeds heddle-cc -O2 -g --checked heat.c -o heat
    output=$(HEDDLE_NUM_THREADS=1 ./heat 2>&1) || true
    local line
    line=$(grep -F -m1 -- "$2" <<<"$output") || fail "no '$2' in:"$'\n'"$output"
    tr '\n' ' ' <"$TESTS/../docs/debugging.md" | grep -qF -- "$line" || fail "the manual lacks: $line"
}

test_each_mistake_of_the_debugging_guide() {
    ulimit -c 0
    succeeds heddle-cc -O2 --checked "$EXAMPLES/heat.c" -o heat && succeeds ./heat
    says_only "the centre is at 25.0 degrees"
    heat_with 's/hd_interior_of(plate, 1)/hd_range_of(plate)/' "out of bounds"
    heat_with 's|hd_at(seen, SIDE / 2|hd_at(plate, SIDE / 2|' "attempt to access"
    heat_with 's/hd_check(hd_view_create(&spare.*/float stack[SIDE * SIDE]; hd_view_wrap(\&spare, q, "spare", stack, SIDE, SIDE);/' "attempt to access"
    heat_with 's/hd_view_copy(q, spare, seen);/hd_free(q, spare.data);/' "was freed"
    heat_with 's/hd_check(hd_wait(q));//' "at 0.0 degrees"
    heat_with 's/hd_view_destroy(q, &spare);//' "never freed"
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
