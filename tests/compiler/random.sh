#!/usr/bin/env bash
# heddle/random.h as a header. Its numbers are tested in the conformance suite.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_the_header_is_clean_everywhere() {
    cat >user.c <<'EOF'
#include <heddle/random.h>
double draw(hd_random *generator) { return hd_random_normal(generator) + (double)hd_random_normalf(generator); }
EOF
    for compiler in gcc "$CLANG"; do
        for standard in c11 c++11; do
            succeeds "$compiler" -x "${standard%%[0-9]*}" -std=$standard -Wall -Wextra -Wpedantic -Wshadow -Wconversion \
                -Werror -O2 -I"$BUILD/include" -c user.c
        done
    done
    refuses heddle-cc -DHD_NO_EXTRA_MATH -c user.c
    says "needs sinpi and cospi"
}

test_floats_need_no_doubles() {
    with_heddle kernel.c <<'EOF'
#include <heddle/random.h>
HD_KERNEL void draw(hd_random *generator, float *x) { *x = hd_random_uniformf(generator) + hd_random_normalf(generator); }
EOF
    succeeds heddle-cc -O2 --target-cuda=sm_90 --save-temps -c kernel.c
    succeeds cat kernel.sm_90.ptx
    says .f32
    lacks .f64
}

test_the_example_agrees_with_the_formula() {
    succeeds "$BUILD/examples/monte_carlo"
    says "on cpu:0; the formula gives"
}

run_tests "$@"
