// Prints the table of worst errors for docs/math.md. Each figure is MPFR's.
#include "check.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLE_COUNT = 1 << 24 };

// A result that must be correctly rounded has no worst error to find, and all its samples go to MPFR.
enum { ROUNDED_SAMPLE_COUNT = 1 << 20 };

static worst_case confirmed(const function *f, worst_case found) {
    double *result = run(f->kernels[FLOAT], &formats[FLOAT], 1, found.at.at, 1, 1);
    double error = error_of(f, &formats[FLOAT], found.at, *result);
    free(result);
    // Where the two differ, one of the functions is wrong, and a greater error may have been missed.
    if (error != found.error && !(fabs(error - found.error) < 0x1p-16)) {
        printf("WRONG: %s in float at %a errs by %.4f ULP, but lies %.4f from the result in double\n", f->name,
               found.at.at[0], error, found.error);
        error = INFINITY;
    }
    return (worst_case){error, found.at};
}

static worst_case worst_of(const function *f, const format *in, size_t stride) {
    if (f->arity == 1 && in->precision == FLOAT) return confirmed(f, worst_of_floats(f, stride));
    return worst_of_samples(f, in, (f->bound == ROUNDED ? ROUNDED_SAMPLE_COUNT : SAMPLE_COUNT) / stride);
}

static bool check(const function *f, size_t stride) {
    worst_case worst[] = {worst_of(f, &formats[FLOAT], stride), worst_of(f, &formats[DOUBLE], stride)};
    bool passed = is_allowed(f, worst[FLOAT].error) && is_allowed(f, worst[DOUBLE].error);
    if (passed && f->bound == ROUNDED) return true;
    printf("| `%s` |", f->name);
    for (precision p = FLOAT; p < PRECISION_COUNT; p++) {
        printf(" %.3f | `", ceil(worst[p].error * 1000) / 1000);
        print_arguments(worst[p].at, f->arity);
        printf("` |");
    }
    puts(passed ? "" : " WRONG");
    return passed;
}

bool sweep(size_t stride) {
    // Each batch of samples would otherwise map its memory anew.
    mallopt(M_MMAP_MAX, 0), mallopt(M_TRIM_THRESHOLD, 1 << 30), mallopt(M_TOP_PAD, 1 << 26);
    printf("Measured on %s: %zu floats for a function of one `float`, and %zu samples for the others.\n\n",
           hd_queue_device(queue)->name, UINT32_MAX / stride + 1, SAMPLE_COUNT / stride);
    puts("| function | `float` | at | `double` | at |\n|---|---|---|---|---|");
    size_t rounded = 0, wrong = 0, swept = 0;
    for (const function *f = functions; f < functions + REAL_COUNT; f++) {
        if (!is_chosen(f->name)) continue;
        bool passed = check(f, stride);
        swept++, wrong += !passed, rounded += passed && f->bound == ROUNDED;
    }
    if (rounded)
        printf("\nThe %zu tests of exact and correctly rounded results passed, with those floats and %zu samples.\n",
               rounded, ROUNDED_SAMPLE_COUNT / stride);
    if (wrong) printf("\nWRONG: %zu of %zu functions.\n", wrong, swept);
    if (!swept) give_up("only real functions can be swept");
    return !wrong;
}
