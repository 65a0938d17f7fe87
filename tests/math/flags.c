// All of C's math gives sane results for ordinary arguments at -O0 and with -ffast-math. The other kernels have -O2.
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

typedef struct {
    const char *flag;
    kernel *kernels[PRECISION_COUNT];
    bool approximates;
} variant;

static const variant variants[] = {{"-O0", BOTH(everything_O0), false}, {"-ffast-math", BOTH(everything_fast), true}};

static const double tolerances[] = {0x1p-20, 0x1p-49}; // of the result's size, or of 1 if that is larger

// In float, -ffast-math leaves these to the hardware. Its approximations have about 21 bits, and some are raised to
// powers here. NVIDIA's tanh has 11.
static const char approximated[] =
    " exp exp2 exp10 log log2 log10 pow sin cos tan sincos_sine sincos_cosine sinpi cospi "
    "rsqrt tanh generic_real generic_mixed ";

static double tolerance_of(const variant *built, const format *in, const char *name) {
    char word[32];
    snprintf(word, sizeof word, " %s ", name);
    bool is_approximate = built->approximates && in->precision == FLOAT && strstr(approximated, word);
    if (!is_approximate) return tolerances[in->precision];
    return strcmp(name, "tanh") == 0 ? 0x1p-10 : 0x1p-17;
}

enum { SAMPLE_COUNT = 203, RESULT_COUNT = REAL_COUNT + COMPLEX_COUNT + GENERIC_COUNT };

#define NAME(name, ...) #name,
static const char *const names[] = {REAL_FUNCTIONS(NAME) COMPLEX_FUNCTIONS(NAME) GENERIC_CALLS(NAME)};

// MPFR gives the real functions, and the host's library the rest.
#define F(name) (name)
#define STORE(name, expression) *expected++ = (expression);
static void find_expected(const format *in, sample arguments, double complex *expected) {
    double x = arguments.at[0], y = arguments.at[1], z = arguments.at[2];
    double complex u = __builtin_complex(x, y), v = __builtin_complex(z, arguments.at[3]);
    for (size_t i = 0; i < REAL_COUNT; i++) *expected++ = true_value(&functions[i], in, arguments);
    COMPLEX_FUNCTIONS(STORE)
    GENERIC_CALLS(STORE)
}

static double complex result_at(const double *column, size_t index) {
    if (index < REAL_COUNT) return column[index * SAMPLE_COUNT];
    size_t row = 2 * index - REAL_COUNT;
    return __builtin_complex(column[row * SAMPLE_COUNT], column[(row + 1) * SAMPLE_COUNT]);
}

static bool check(const variant *built, const samples *list) {
    const format *in = list->format;
    double *results = evaluate(built->kernels[in->precision], list, EVERYTHING_COUNT), worst = 0;
    bool is_wrong[RESULT_COUNT] = {0}, passed = true;
    const char *worst_name = "none";
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        double complex expected[RESULT_COUNT];
        find_expected(in, list->items[i], expected);
        for (size_t k = 0; k < RESULT_COUNT; k++) {
            if (is_wrong[k] || !is_chosen(names[k]) || !isfinite(fabs(expected[k]))) continue;
            double complex result = result_at(results + i, k);
            double error = fabs(result - expected[k]) / fmax(1.0, fabs(expected[k]));
            if (error > worst) worst = error, worst_name = names[k];
            if (error <= tolerance_of(built, in, names[k])) continue;
            printf("WRONG: %s in %s with %s at ", names[k], in->name, built->flag);
            print_arguments(list->items[i], MOST_ARGUMENTS);
            printf(" is %a%+ai, not %a%+ai\n", creal(result), cimag(result), creal(expected[k]), cimag(expected[k]));
            is_wrong[k] = true, passed = false;
        }
    }
    printf("%-12s %-6s worst relative error %.2e, of %s\n", built->flag, in->name, worst, worst_name);
    free(results);
    return passed;
}

// From 1/4 to 4, and 1/16 or more away from the poles of tan and tgamma.
static double ordinary_argument(samples *list) {
    for (;;) {
        double x = random_scaled(list, -2, 1);
        if (fabs(x - rint(x)) > 0.0625 && fabs(x - M_PI_2) > 0.0625) return x * random_sign(list);
    }
}

bool check_flags(size_t unused) {
    (void)unused;
    bool passed = true;
    for (const format *in = formats; in < formats + PRECISION_COUNT; in++) {
        samples list = {.format = in};
        while (list.count < SAMPLE_COUNT) {
            sample arguments;
            for (int i = 0; i < MOST_ARGUMENTS; i++) arguments.at[i] = ordinary_argument(&list);
            add(&list, arguments);
        }
        for (size_t i = 0; i < COUNT_OF(variants); i++) passed &= check(&variants[i], &list);
        free(list.items);
    }
    return passed;
}
