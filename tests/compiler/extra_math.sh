#!/usr/bin/env bash
# The five functions that heddle.h declares beyond C17, in host code.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror -I"$BUILD/include")

test_every_compiler_and_standard_has_them() {
    cat >body.h <<'C'
int main(void) {
    volatile double zero = 0;
    double s, c, (*by_address)(double) = sinpi;
    float sf, cf;
    sincos(zero, &s, &c);
    sincosf((float)zero, &sf, &cf);
    return !(s == 0 && c == 1 && sf == 0 && cf == 1 && exp10(zero + 2) == 100 && exp10f((float)zero + 1) == 10 &&
             rsqrt(zero + 4) == 0.5 && rsqrtf(16) == 0.25F && by_address(-0.5) == -1 && sinpif(2.5F) == 1 &&
             cospi(3) == -1 && cospif(0.5F) == 0);
}
C
    # As a newer C library declares them.
    cat >newer.h <<'C'
#ifdef __cplusplus
extern "C" double sinpi(double) noexcept, rsqrt(double) noexcept;
#else
extern double sinpi(double), rsqrt(double);
#endif
C
    printf '#include %s\n' '<heddle.h>' '<math.h>' '"body.h"' >first.c
    printf '#include %s\n' '<math.h>' '"newer.h"' '<heddle.h>' '"body.h"' >last.c
    printf '#include %s\n' '<heddle.h>' '<math.h>' '"newer.h"' '"body.h"' >between.c
    for compiler in "gcc -std=c11" "gcc -std=gnu17 -D_GNU_SOURCE -O2" "clang-22 -std=c11 -O2" "clang-22 -std=gnu23" \
        "g++ -std=c++11 -xc++" "clang++-22 -std=c++20 -O2 -xc++"; do
        for file in first.c last.c between.c; do
            # shellcheck disable=SC2086
            succeeds $compiler "${strict[@]}" -c $file -o main.o
            link_plainly heddle-cc main.o
            succeeds ./a.out
        done
    done
}

test_a_program_may_define_them_itself() {
    for compiler in gcc "gcc -O2" clang-22 "clang-22 -O2" "g++ -xc++"; do
        for kind in "" static "static inline"; do
            with_heddle own.c <<C
#include <math.h>
$kind double rsqrt(double x) { return x + 1; }
$kind float sinpif(float x) { return x + 2; }
int main(void) { return !(rsqrt(4) == 5 && sinpif(1) == 3); }
C
            # shellcheck disable=SC2086
            succeeds $compiler "${strict[@]}" own.c
            succeeds ./a.out
        done
    done
    cat >macros.c <<'C'
static float own(float x) { return x + 1; }
#define rsqrt own
#define exp10(x) ((x) + 2)
#include <heddle.h>
#define sinpi(x) ((x) + 3)
int main(void) { return !(rsqrt(4) == 5 && exp10(1) == 3 && sinpi(1) == 4); }
C
    succeeds gcc "${strict[@]}" macros.c
    succeeds ./a.out
    with_heddle other_type.c <<<'static float rsqrt(float x) { return x; } int main(void) { return (int)rsqrt(0); }'
    succeeds gcc "${strict[@]}" -DHD_NO_EXTRA_MATH other_type.c
}

# The reference is MPFR's, rounded to 64 bits.
test_the_runtimes_own_are_accurate() {
    with_heddle accuracy.c <<'C'
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

static int reciprocal_root(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t mode) {
    return mpfr_zero_p(x) ? mpfr_ui_div(y, 1, x, mode) : mpfr_rec_sqrt(y, x, mode);
}

static void check(double (*function)(double), int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), double x) {
    MPFR_DECL_INIT(y, 64);
    mpfr_set_d(y, x, MPFR_RNDN);
    reference(y, y, MPFR_RNDN);
    long double exact = mpfr_get_ld(y, MPFR_RNDN);
    double got = function(x), size = fabs(got);
    if (isnan(exact) ? isnan(got)
                     : !signbit(got) == !signbit(exact) &&
                           (got == exact || fabsl(got - exact) <= 0.51L * (nextafter(size, INFINITY) - size)))
        return;
    printf("%a gives %a, not %La\n", x, got, exact);
    exit(1);
}

static void check_all(double x) {
    check(sinpi, mpfr_sinpi, x), check(cospi, mpfr_cospi, x), check(rsqrt, reciprocal_root, x);
}

int main(void) {
    for (int i = -40; i <= 40; i++) check_all(i / 4.0), check_all(nextafter(i / 4.0, 99));
    check_all(-0.0), check_all(INFINITY), check_all(NAN), check_all(0x1p52 + 1), check_all(-0x1p1000);
    for (int i = 0; i < 20000; i++) check_all(ldexp(drand48() - 0.5, i % 130 - 70));
}
C
    link_plainly gcc -I"$BUILD/include" accuracy.c -lheddle -lmpfr -lm
    succeeds ./a.out
}

run_tests "$@"
