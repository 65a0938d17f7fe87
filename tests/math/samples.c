// The arguments that every function is tried on.
#include "../differential/split_mix.h"
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double narrow(const format *to, double x) { return to->precision == FLOAT ? (float)x : x; }

// Hosts differ in the sign of the NaN that they make, and copysign would show it.
void add(samples *list, sample arguments) {
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 1024;
        sample *items = allocate(list->capacity, sizeof *items);
        if (list->count) memcpy(items, list->items, list->count * sizeof *items);
        free(list->items);
        list->items = items;
    }
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments.at[i] = isnan(arguments.at[i]) ? NAN : narrow(list->format, arguments.at[i]);
    list->items[list->count++] = arguments;
}

// A number's rank is its place among the format's numbers, counted from zero.
static int64_t rank_of(const format *in, double x) {
    union {
        float as_float;
        int32_t bits;
    } single = {(float)fabs(x)};
    union {
        double as_double;
        int64_t bits;
    } wide = {fabs(x)};
    int64_t rank = in->precision == FLOAT ? single.bits : wide.bits;
    return x < 0 ? -rank : rank;
}

static double of_rank(const format *in, int64_t rank) {
    int64_t most = rank_of(in, INFINITY), size = llabs(rank) < most ? llabs(rank) : most;
    union {
        int32_t bits;
        float as_float;
    } single = {(int32_t)size};
    union {
        int64_t bits;
        double as_double;
    } wide = {size};
    return copysign(in->precision == FLOAT ? single.as_float : wide.as_double, (double)rank);
}

static double stepped(const format *in, double x, int64_t steps) { return of_rank(in, rank_of(in, x) + steps); }

int64_t random_between(samples *list, int64_t least, int64_t greatest) {
    return least + (int64_t)(split_mix(&list->random) % (uint64_t)(greatest - least + 1));
}

double random_sign(samples *list) { return random_between(list, 0, 1) ? 1 : -1; }

static double random_fraction(samples *list) { return ldexp((double)(split_mix(&list->random) >> 11), -53); }

double random_scaled(samples *list, int least_exponent, int greatest_exponent) {
    int exponent = (int)random_between(list, least_exponent, greatest_exponent);
    return narrow(list->format, ldexp(1 + random_fraction(list), exponent));
}

// Half are within three steps, and the rest at all scales.
double random_near(samples *list, double x) {
    int64_t reach = random_between(list, 0, 1) ? 3 : INT64_C(1) << random_between(list, 2, list->format->digits - 4);
    return isnan(x) ? x : stepped(list->format, x, random_between(list, -reach, reach));
}

static double random_magnitude(samples *list, int kind) {
    const format *in = list->format;
    switch (kind) {
    case 0: return of_rank(in, random_between(list, 0, rank_of(in, INFINITY)));
    case 1: return random_scaled(list, in->least_exponent, in->least_exponent + 2 * in->digits);
    case 2: return random_scaled(list, -in->digits - 4, in->digits + 12);
    case 3: return random_scaled(list, -6, 6);
    case 4: return random_near(list, 1);
    case 5: return random_near(list, ldexp(1, (int)random_between(list, in->least_exponent, in->overflow_exponent)));
    case 6: return random_near(list, ldexp(1, (int)random_between(list, -64, 64)));
    case 7: return random_near(list, ldexp(M_SQRT2, (int)random_between(list, -4, 4)));
    default: return random_near(list, (double)random_between(list, 1, 256) / 16); // where code tends to branch
    }
}

enum { MAGNITUDE_KINDS = 9, KIND_COUNT = 14 };

static double random_argument(samples *list, const function *f, int kind) {
    if (kind < MAGNITUDE_KINDS) {
        double sign = f->low < 0 || !random_between(list, 0, 3) ? random_sign(list) : 1;
        return sign * random_magnitude(list, kind);
    }
    // The range is double's. Float's results overflow eight times sooner.
    double shrink = kind % 2 && f->low < 0 ? 0.125 : 1;
    return shrink * (f->low + (f->high - f->low) * random_fraction(list));
}

static void add_random(samples *list, const function *f, size_t count) {
    while (count--) {
        sample arguments = {0};
        int kind = (int)random_between(list, 0, KIND_COUNT - 1);
        for (int i = 0; i < f->arity; i++) {
            arguments.at[i] = random_argument(list, f, kind);
            if (random_between(list, 0, 1)) kind = (int)random_between(list, 0, KIND_COUNT - 1);
        }
        add(list, arguments);
    }
}

// Each pair of special values, with each of the first few as a third argument, or with any two as a third and fourth.
static void add_special_values(samples *list, int arity) {
    const format *in = list->format;
    double least = of_rank(in, 1), least_normal = ldexp(least, in->digits - 1), even = ldexp(1, in->digits);
    // clang-format off
    const double magnitudes[] = {0, INFINITY, NAN, 1, least, stepped(in, INFINITY, -1), least_normal,
        stepped(in, least_normal, -1), 0.25, stepped(in, 0.25, -1), 0.5, stepped(in, 0.5, -1), stepped(in, 1, -1),
        stepped(in, 1, 1), 1.5, 2, 2.5, 3, 4, even / 2 - 0.5, even / 2 + 1, even - 1, even, even + 2,
        0x1p31, 0x1p32, 0x1p63, 0x1p64};
    // clang-format on
    enum { COUNT = 2 * COUNT_OF(magnitudes), THIRDS = 14 };
    double values[COUNT];
    for (int i = 0; i < COUNT; i++) values[i] = i % 2 ? -magnitudes[i / 2] : magnitudes[i / 2];
    const int sizes[] = {0, COUNT, COUNT * COUNT, COUNT * COUNT * THIRDS, COUNT * COUNT};
    for (int i = 0; i < sizes[arity]; i++) {
        int64_t third = arity == 3 ? i / COUNT / COUNT : random_between(list, 0, COUNT - 1);
        int64_t fourth = random_between(list, 0, COUNT - 1);
        add(list, (sample){{values[i % COUNT], values[i / COUNT % COUNT], values[third], values[fourth]}});
    }
}

static int kind_of_result(const function *f, const format *in, int64_t rank) {
    double result = true_value(f, in, (sample){{of_rank(in, rank)}}), size = fabs(result);
    if (isnan(result)) return 0;
    int kind = 1 + (size > 0) + (size >= ldexp(1, in->least_exponent + in->digits - 1)) + (size >= 1) + (size > 1) +
               (size >= 2) + (size > 2) + (size == INFINITY);
    return signbit(result) ? -kind : kind;
}

// Finds by bisection where the result overflows, underflows, saturates or changes its sign, and adds samples there.
static void add_edges_between(samples *list, const function *f, double from, double to) {
    enum { MOST_EDGES = 5, SAMPLES_EACH = 16 };
    const format *in = list->format;
    int64_t low = rank_of(in, from), end = rank_of(in, to);
    int last_kind = kind_of_result(f, in, end), kind = kind_of_result(f, in, low);
    for (int edge = 0; edge < MOST_EDGES && kind != last_kind; edge++) {
        for (int64_t high = end; high - low > 1;) {
            int64_t middle = low + (high - low) / 2;
            *(kind_of_result(f, in, middle) == kind ? &low : &high) = middle;
        }
        add(list, (sample){{of_rank(in, low)}});
        add(list, (sample){{of_rank(in, ++low)}});
        for (int i = 0; i < SAMPLES_EACH; i++) add(list, (sample){{random_near(list, of_rank(in, low))}});
        kind = kind_of_result(f, in, low);
    }
}

static void add_edges(samples *list, const function *f) {
    // The fractions part the zeros and poles of lgamma and tgamma.
    const double marks[] = {0, 0.5, 1.5, 2.25, 2.625, 2.875, 3.0625, 3.5, 3.984375, 4.015625, 4.5, 200.5, INFINITY};
    for (size_t i = 1; i < COUNT_OF(marks); i++) {
        add_edges_between(list, f, marks[i - 1], marks[i]);
        add_edges_between(list, f, -marks[i], -marks[i - 1]);
    }
}

void add_constants(samples *list) {
#define ADD(...) add(list, (sample){{__VA_ARGS__}});
    CONSTANT_ARGUMENTS(ADD)
}

samples samples_for(const function *f, const format *in, size_t count, uint64_t batch) {
    const char *seed = getenv("TEST_SEED");
    samples list = {.format = in, .random = seed ? strtoull(seed, NULL, 10) : 1};
    if (batch) list.random ^= split_mix(&batch);
    add_special_values(&list, f->arity);
    add_constants(&list);
    if (f->arity == 1 && f->bound != ROUNDED) add_edges(&list, f);
    size_t hard = f->hard_cases ? count / (f->arity == 1 ? 4 : 2) : 0;
    if (f->hard_cases) f->hard_cases(&list, hard);
    add_random(&list, f, count - hard);
    return list;
}
