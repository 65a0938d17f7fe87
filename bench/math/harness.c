// Times one implementation of kernels.h, checks its results, and prints "work <tab> figure <tab> unit" lines.
// usage: PROGRAM gpu|cpu|tiny [WORK...]. A WORK is a kernel (map_expf), a function (expf) or a form (map, loop).
#include "../choice.h"
#include "../clock.h"
#include "works.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

// The arguments repeat, with a prime period, so that filling and checking are quick.
enum { MAP_PERIOD = 16381, LOOP_PERIOD = 509, CHECKED_WINDOWS = 16 };
enum { LEAST_RUNS = 5, MOST_RUNS = 4001, TOLERATED_ULP = 5 };
#define STRIDE 0x1p-12

typedef struct {
    const char *name;
    size_t map_items, loop_items;
    unsigned steps;
    double seconds_for_runs;
    bool is_streaming;
} scale;
static const scale scales[] = {{"gpu", 1 << 28, 1 << 23, 256, 0.015, true},
                               {"cpu", 1 << 14, 0, 0, 0.05, false},
                               {"tiny", 1 << 16, 1 << 13, 16, 0, true}};

typedef struct {
    const char *name;
    double (*reference)(double x, double y);
    unsigned arity;
    double ranges[2][2];
} function;

#define REFERENCE(name, arity, ...) \
    static double reference_##name(double x, double y) { return (void)y, CALL_##arity(name, x, y); }
MATH_FUNCTIONS(REFERENCE)

#define DESCRIBE(name, arity, x_from, x_to, y_from, y_to) \
    {#name, reference_##name, arity, {{x_from, x_to}, {y_from, y_to}}},
static const function functions[] = {MATH_FUNCTIONS(DESCRIBE)};

typedef struct {
    const char *name;
    double mean, variance;
} distribution;

#define DESCRIBE_DRAWS(name, mean, variance) {#name, mean, variance},
static const distribution distributions[] = {DISTRIBUTIONS(DESCRIBE_DRAWS)};

typedef struct {
    char kernel[32];
    launcher *launch;
    job on;
    size_t real_bytes, period;
} work;

// One period of an array, in either precision.
static union {
    float floats[MAP_PERIOD];
    double doubles[MAP_PERIOD];
} window;

static bool is_single(const work *what) { return what->real_bytes == sizeof(float); }
static double rounded(const work *what, double value) { return is_single(what) ? (float)value : value; }
static double in_window(const work *what, size_t i) { return is_single(what) ? window.floats[i] : window.doubles[i]; }

static void upload_repeated(const work *what, char *to) {
    size_t filled = what->period * what->real_bytes, bytes = what->on.items * what->real_bytes;
    peer_copy(to, &window, filled);
    for (; filled < bytes; filled *= 2) peer_copy(to + filled, to, filled < bytes - filled ? filled : bytes - filled);
}

static double argument(const work *what, const function *f, unsigned which, size_t i) {
    uint64_t bits = (2 * i + which + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    const double *range = f->ranges[which];
    return rounded(what, range[0] + (range[1] - range[0]) * (double)(bits >> 11) * 0x1p-53);
}

static void fill_arguments(const work *what, const function *f) {
    for (unsigned which = 0; which < f->arity; which++) {
        for (size_t i = 0; i < what->period; i++) {
            if (is_single(what))
                window.floats[i] = (float)argument(what, f, which, i);
            else
                window.doubles[i] = argument(what, f, which, i);
        }
        upload_repeated(what, which ? what->on.y : what->on.x);
    }
}

static void run_over_nans(const work *what) {
    memset(&window, 0xff, sizeof window);
    upload_repeated(what, what->on.out);
    what->launch(&what->on);
    peer_wait();
}

// The windows are spread evenly, and take in both ends. Gives the index of the first result in it.
static size_t download_window(const work *what, size_t number) {
    size_t start = (what->on.items - what->period) * number / (CHECKED_WINDOWS - 1);
    peer_copy(&window, (char *)what->on.out + start * what->real_bytes, what->period * what->real_bytes);
    return start;
}

// The tolerance is for the least accurate peer and glibc's own error, and for the rounding of a loop's sum.
static bool has_values(const work *what, const function *f) {
    static double expected[MAP_PERIOD], size[MAP_PERIOD];
    for (size_t i = 0; i < what->period; i++) {
        double x = argument(what, f, 0, i), y = argument(what, f, 1, i);
        expected[i] = size[i] = 0;
        for (unsigned step = 0; step < what->on.steps; step++) {
            double value = f->reference(x, y);
            expected[i] += value;
            size[i] += fabs(value);
            x = rounded(what, x + STRIDE);
            y = rounded(what, y + STRIDE);
        }
    }
    double tolerance = (TOLERATED_ULP + what->on.steps - 1) * (is_single(what) ? FLT_EPSILON : DBL_EPSILON);
    for (size_t number = 0; number < CHECKED_WINDOWS; number++) {
        size_t start = download_window(what, number);
        for (size_t i = 0; i < what->period; i++) {
            size_t twin = (start + i) % what->period;
            if (!(fabs(in_window(what, i) - expected[twin]) <= tolerance * size[twin])) return false;
        }
    }
    return true;
}

// The mean and the variance of the items' sums are within six standard errors.
static bool has_moments(const work *what, const distribution *d) {
    double count = (double)(CHECKED_WINDOWS * what->period), sum = 0, squares = 0;
    for (size_t number = 0; number < CHECKED_WINDOWS; number++) {
        download_window(what, number);
        for (size_t i = 0; i < what->period; i++) {
            double score = (in_window(what, i) - what->on.steps * d->mean) / sqrt(what->on.steps * d->variance);
            sum += score;
            squares += score * score;
        }
    }
    return fabs(sum) < 6 * sqrt(count) && fabs(squares - count) < 6 * sqrt(2 * count);
}

static double time_runs(const work *what, const scale *of) {
    static double seconds[MOST_RUNS];
    double start = now();
    size_t runs = 0;
    while (runs < LEAST_RUNS || (runs < MOST_RUNS && now() - start < of->seconds_for_runs)) {
        peer_begin_timing();
        what->launch(&what->on);
        seconds[runs++] = peer_end_timing();
    }
    return median(seconds, runs);
}

// False if the work is not to be run.
static bool prepare(work *what, const scale *of, bool is_loop, const char *name, char **chosen) {
    const char *form = is_loop ? "loop" : "map";
    snprintf(what->kernel, sizeof what->kernel, "%s_%s%s", form, name, is_single(what) ? "f" : "");
    what->launch = peer_launcher(what->kernel);
    what->on.items = is_loop ? of->loop_items : of->map_items;
    what->on.steps = is_loop ? of->steps : 1;
    what->period = is_loop ? LOOP_PERIOD : MAP_PERIOD;
    return what->launch && what->on.items &&
           (is_chosen(chosen, form) || is_chosen(chosen, what->kernel) ||
            is_chosen(chosen, what->kernel + strlen(form) + 1));
}

// A wrong result costs its own figure and the exit status, and leaves the other figures.
static bool report(const work *what, const scale *of, unsigned arity, bool is_right) {
    if (!is_right) {
        fprintf(stderr, "%s gave a wrong result\n", what->kernel);
        return false;
    }
    double each = time_runs(what, of) / (double)(what->on.items * what->on.steps);
    if (what->on.steps > 1)
        printf("%s\t%.3f\tfs\n", what->kernel, each * 1e15);
    else if (of->is_streaming)
        printf("%s\t%.3f\tGB/s\n", what->kernel, (double)((arity + 1) * what->real_bytes) / each * 1e-9);
    else
        printf("%s\t%.3f\tps\n", what->kernel, each * 1e12);
    return true;
}

static bool measure_functions(work *what, const scale *of, bool is_loop, char **chosen) {
    bool are_right = true;
    for (const function *f = functions; f < functions + sizeof functions / sizeof *functions; f++) {
        if (!prepare(what, of, is_loop, f->name, chosen)) continue;
        fill_arguments(what, f);
        run_over_nans(what);
        are_right &= report(what, of, f->arity, has_values(what, f));
    }
    return are_right;
}

static bool measure_distributions(work *what, const scale *of, char **chosen) {
    bool are_right = true;
    for (const distribution *d = distributions; d < distributions + sizeof distributions / sizeof *distributions; d++) {
        if (!prepare(what, of, true, d->name, chosen)) continue;
        run_over_nans(what);
        are_right &= report(what, of, 0, has_moments(what, d));
    }
    return are_right;
}

static bool measure_all(const scale *of, char **chosen) {
    size_t bytes = of->map_items * sizeof(double);
    char *memory = peer_allocate(3 * bytes);
    work what = {.on = {.x = memory, .y = memory + bytes, .out = memory + 2 * bytes, .stride = STRIDE}};
    bool are_right = true;
    for (what.real_bytes = sizeof(float); what.real_bytes <= sizeof(double); what.real_bytes *= 2) {
        are_right &= measure_functions(&what, of, true, chosen);
        are_right &= measure_functions(&what, of, false, chosen);
        are_right &= measure_distributions(&what, of, chosen);
    }
    peer_release(memory);
    return are_right;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < sizeof scales / sizeof *scales; i++) {
        if (strcmp(argv[1], scales[i].name) != 0) continue;
        peer_start();
        return !measure_all(&scales[i], argv + 2);
    }
    fprintf(stderr, "usage: %s gpu|cpu|tiny [WORK...], where the first word chooses the sizes\n", argv[0]);
    return 2;
}
