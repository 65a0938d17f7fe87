#!/usr/bin/env bash
# What the code for the math library holds, and what it does not.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
built=$PROGRAMS/math

test_float_functions_use_no_double() {
    succeeds cat "$built"/{real,mixed}_float.objects/*.{sm_50.ptx,{gfx942,spir64}.optimized.ll}
    says lgamma_in_float complex_functions_in_float
    if grep -m 5 -E '\.f64|\<double\>' <<<"$output"; then fail "double is used"; fi
}

# system_math OBJECT...: the functions of the system's math library that they call.
system_math() {
    comm -12 <(nm -j --undefined-only "$@" | sort -u) \
        <(nm -jD --defined-only --without-symbol-versions "$(gcc -print-file-name=libm.so.6)" | sort -u)
}

test_only_host_code_calls_the_system() {
    succeeds system_math "$built"/{real,mixed,O0,fast}_{float,double}.objects/*.o
    says_only ""
    with_heddle both.c <<'EOF'
#include <complex.h>
#include <math.h>
static double shared(double x) { return log1p(x) + sinf(x) + creal(cexp(x * I)); }
HD_KERNEL void k(double *p) { *p = shared(*p) + erf(*p); }
double on_host(double x) { return shared(x); }
EOF
    succeeds heddle-cc -O2 -c both.c
    succeeds system_math both.o
    says_only $'cexp\nlog1p\nsinf'
}

# The sine needs the bits of 2/pi, and a function for huge arguments. The exponential needs neither.
test_an_image_holds_only_what_its_kernels_call() {
    local name file
    for name in expf sinf; do
        with_heddle $name.c <<<"#include <math.h>"$'\n'"HD_KERNEL void k(float *p) { *p = $name(*p); }"
        HEDDLE_PTXAS=off succeeds heddle-cc -O2 --target-cuda=sm_50 --target-hip=gfx942 --target-spirv --save-temps -c $name.c
    done
    exists expf.{sm_50,gfx942,spir64}.optimized.ll
    for file in expf.{sm_50,gfx942,spir64}.optimized.ll; do
        if grep -E '^define' "$file" | grep -v 'kernel'; then fail "$file holds more than its kernel"; fi
    done
    succeeds nm sinf.o
    says two_over_pi
    succeeds nm expf.o
    lacks two_over_pi unusual_ _terms
    (($(stat -c %s expf.o) < 32768)) || fail "expf.o has $(stat -c %s expf.o) bytes"
}

run_tests "$@"
