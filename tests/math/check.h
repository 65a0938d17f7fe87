// The host's side of check_math. It keeps the numbers of both precisions in doubles.
#pragma once

#include "kernels.h"

#define MPFR_USE_NO_MACRO // whose branches a linter would count as ours

#include <math.h>
#include <mpfr.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    precision precision;
    const char *name;
    size_t bytes;
    int digits;
    int least_exponent;    // of the least subnormal
    int overflow_exponent; // of the first power of two that is too large
} format;

extern const format formats[PRECISION_COUNT];

enum { MOST_ARGUMENTS = 4 };

typedef struct {
    double at[MOST_ARGUMENTS];
} sample;

typedef struct {
    const format *format;
    sample *items;
    size_t count, capacity;
    uint64_t random;
} samples;

// Adds about `count` samples, and perhaps a fixed list.
typedef void hard_cases(samples *list, size_t count);
hard_cases cancellations, complex_cases, cubes, halves, hard_powers, integers, like_sizes, multiples, powers_of_ten,
    right_angles, scalings, triangles;

#define ROUNDED 0.5

typedef struct {
    const char *name;
    int arity;
    kernel *kernels[PRECISION_COUNT];
    int (*reference)(mpfr_ptr result, mpfr_t arguments[]); // rounds toward zero, and gives 0 if that was exact
    double bound, low, high;
    hard_cases *hard_cases;
} function;

extern const function functions[REAL_COUNT], complex_family;

// reference.c

// Rounded to nearest in the format.
double true_value(const function *f, const format *in, sample arguments);

// In ULP. Infinite for a wrong sign or special value, and for a wrong result where it must be correctly rounded.
double error_of(const function *f, const format *in, sample arguments, double result);

bool is_allowed(const function *f, double error);

static inline bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

// samples.c

// The special values, the hard cases, and `count` more from TEST_SEED and `batch`. They come from integers and MPFR
// alone, so they are the same on any host. The caller frees `items`.
samples samples_for(const function *f, const format *in, size_t count, uint64_t batch);

void add_constants(samples *list); // CONSTANT_ARGUMENTS

// For the files that add samples.
void add(samples *list, sample arguments);
double narrow(const format *to, double x);
int64_t random_between(samples *list, int64_t least, int64_t greatest);
double random_sign(samples *list);
double random_scaled(samples *list, int least_exponent, int greatest_exponent); // positive
double random_near(samples *list, double x);

// The greatest error among some arguments.
typedef struct {
    double error;
    sample at;
} worst_case;

// every_float.c: of every `stride`-th float, for a function of one argument.
worst_case worst_of_floats(const function *f, size_t stride);

// search.c: of about `count` samples.
worst_case worst_of_samples(const function *f, const format *in, size_t count);

// main.c

extern _Thread_local hd_queue *queue;

_Noreturn void give_up(const char *reason);
void *allocate(size_t count, size_t bytes);
void *allocate_on_device(size_t bytes);

// Runs `items` items on `in_count` numbers, and gives the `out_count` results, which the caller frees.
double *run(kernel *code, const format *in, size_t items, const double *numbers, size_t in_count, size_t out_count);

// The same with an item for each sample, and `rows` results for each.
double *evaluate(kernel *code, const samples *list, size_t rows);

bool is_chosen(const char *name);
void print_arguments(sample arguments, int arity);

// The commands. Each takes the number from the command line, and tells whether all was well.
bool check_accuracy(size_t count), print_hashes(size_t count), print_values(size_t count), sweep(size_t stride);
bool check_complex(size_t count), check_long_ranges(size_t count);
bool check_constants(size_t unused), check_flags(size_t unused);

extern const char *const complex_names[COMPLEX_COUNT], *const user_names[USER_COUNT];
