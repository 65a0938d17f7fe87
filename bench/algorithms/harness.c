// Times one implementation of works.h, checks every result, and prints "work_POWER <tab> figure <tab> unit" lines.
// usage: PROGRAM gpu|cpu|tiny [WORK...]
#include "../choice.h"
#include "../clock.h"
#include "works.h"

#include <stdio.h>

enum { LEAST_RUNS = 3, MOST_RUNS = 101, SIZES = 3, FEW_VALUES = 16 };
#define SECONDS_FOR_RUNS 0.1

static const struct {
    const char *name;
    int powers[SIZES];
} scales[] = {{"gpu", {16, 22, 28}}, {"cpu", {16, 22, 26}}, {"tiny", {5, 10, 15}}};

typedef enum { RANDOM, SORTED, REVERSED, EQUAL, FEW } key_order;

typedef struct {
    const char *name;
    algorithm which;
    key_order order; // any but the first is run at the largest size alone
} work;

static const work works[] = {
    {"sum", SUM, RANDOM},
    {"dot", DOT, RANDOM},
    {"dot_double", DOT_DOUBLE, RANDOM},
    {"argmax", ARGMAX, RANDOM},
    {"scan", SCAN, RANDOM},
    {"scan_float", SCAN_FLOAT, RANDOM},
    {"sort", SORT, RANDOM},
    {"sort_sorted", SORT, SORTED},
    {"sort_reversed", SORT, REVERSED},
    {"sort_equal", SORT, EQUAL},
    {"sort_few", SORT, FEW},
    {"sort_pairs", SORT_PAIRS, RANDOM},
    {"sort_pairs_sorted", SORT_PAIRS, SORTED},
    {"sort_pairs_reversed", SORT_PAIRS, REVERSED},
    {"sort_pairs_equal", SORT_PAIRS, EQUAL},
    {"sort_pairs_few", SORT_PAIRS, FEW},
};

// Bytes for each item.
static const struct {
    size_t first, second, out;
} widths[] = {[SUM] = {4, 0, 0},  [DOT] = {4, 4, 0},        [DOT_DOUBLE] = {8, 8, 0}, [ARGMAX] = {4, 0, 0},
              [SCAN] = {4, 0, 4}, [SCAN_FLOAT] = {4, 0, 4}, [SORT] = {4, 0, 0},       [SORT_PAIRS] = {8, 8, 0}};

static uint64_t noise(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

// Never zero, so that each one counts. They average zero, so that sums in any order stay small and exact.
static int term(size_t index) { return (int[]){-2, -1, 1, 2}[noise(index) >> 62]; }
static float height(size_t index) { return (float)(noise(index) >> 40); }

// A 32-bit key is the upper half. Each order covers the whole range of keys.
static uint64_t key(key_order order, size_t index, size_t n) {
    switch (order) {
    case SORTED: return index * (UINT64_MAX / (n + 1));
    case REVERSED: return (n - index) * (UINT64_MAX / (n + 1));
    case EQUAL: return noise(0);
    case FEW: return noise(noise(index) % FEW_VALUES);
    default: return noise(index);
    }
}

static void fill(const job *on, key_order order) {
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < on->n; i++) {
        switch (on->which) {
        case DOT: ((float *)on->second)[i] = (float)term(on->n + i); // fall through
        case SUM:
        case SCAN_FLOAT: ((float *)on->first)[i] = (float)term(i); break;
        case DOT_DOUBLE: ((double *)on->first)[i] = term(i), ((double *)on->second)[i] = term(on->n + i); break;
        case ARGMAX: ((float *)on->first)[i] = height(i); break;
        case SCAN:
        case SORT: ((uint32_t *)on->first)[i] = key(order, i, on->n) >> 32; break;
        case SORT_PAIRS: ((uint64_t *)on->first)[i] = key(order, i, on->n), ((uint64_t *)on->second)[i] = i; break;
        }
    }
}

// Whether the result agrees with the input at one index. Where it is a total, the input's part is added to that.
static bool is_right_at(const job *on, key_order order, size_t i, int64_t *total) {
    const uint32_t *words = on->which == SCAN ? on->out : on->first;
    const uint64_t *keys = on->first, *values = on->second;
    const float *sums = on->out;
    const place *best = on->out;
    switch (on->which) {
    case SUM: *total += term(i); return true;
    case DOT:
    case DOT_DOUBLE: *total += (int64_t)term(i) * term(on->n + i); return true;
    case ARGMAX:
        return (int64_t)i < best->index ? height(i) < best->value
                                        : height(i) <= best->value && height(best->index) == best->value;
    case SCAN: return words[i] == (uint32_t)((i ? words[i - 1] : 0) + (key(order, i, on->n) >> 32));
    case SCAN_FLOAT: return sums[i] == (i ? sums[i - 1] : 0) + (float)term(i);
    case SORT:
        *total += (int64_t)(noise(words[i]) >> 32) - (int64_t)(noise(key(order, i, on->n) >> 32) >> 32);
        return !i || words[i - 1] <= words[i];
    default:
        return values[i] < on->n && keys[i] == key(order, values[i], on->n) &&
               (!i || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && values[i - 1] < values[i]));
    }
}

static bool is_right(const job *on, key_order order) {
    int64_t total = 0, faults = 0;
#pragma omp parallel for schedule(static) reduction(+ : total, faults)
    for (size_t i = 0; i < on->n; i++) faults += !is_right_at(on, order, i, &total);
    if (on->which == DOT_DOUBLE) return *(double *)on->out == (double)total;
    return on->which <= DOT ? *(float *)on->out == (double)total : !faults && !total;
}

static bool is_sort(algorithm which) { return which == SORT || which == SORT_PAIRS; }
static size_t out_bytes(const job *on) { return widths[on->which].out ? widths[on->which].out * on->n : sizeof(place); }

static void copy_inputs(const job *to, const job *from) {
    peer_copy(to->first, from->first, widths[to->which].first * to->n);
    if (widths[to->which].second) peer_copy(to->second, from->second, widths[to->which].second * to->n);
}

// The result that is checked is the last one's, so that nothing may go stale from one run to the next.
static void measure(const work *what, int power, job host, job device, job original) {
    host.which = device.which = original.which = what->which;
    host.n = device.n = original.n = (size_t)1 << power;
    fill(&host, what->order);
    copy_inputs(is_sort(what->which) ? &original : &device, &host);
    peer_copy(device.out, host.first, out_bytes(&host));

    double seconds[1 + MOST_RUNS], spent = 0;
    size_t runs = 0;
    for (; runs <= LEAST_RUNS || (runs <= MOST_RUNS && spent < SECONDS_FOR_RUNS); runs++) {
        if (is_sort(what->which)) copy_inputs(&device, &original);
        seconds[runs] = peer_time(&device);
        if (runs) spent += seconds[runs]; // the first warms up
    }
    if (is_sort(what->which))
        copy_inputs(&host, &device);
    else
        peer_copy(host.out, device.out, out_bytes(&host));
    if (!is_right(&host, what->order)) {
        fprintf(stderr, "%s gave a wrong result for 2^%d items\n", what->name, power);
        exit(1);
    }
    size_t bytes = widths[what->which].first + widths[what->which].second + widths[what->which].out;
    double rate = (double)host.n / median(seconds + 1, runs - 1);
    printf("%s_%d\t%.3f\t%s\n", what->name, power, rate * (is_sort(what->which) ? 1e-6 : 1e-9 * (double)bytes),
           is_sort(what->which) ? "Mkeys/s" : "GB/s");
    fflush(stdout);
}

static job allocate(void *(*with)(size_t), size_t n) {
    job made = {.first = with(8 * n), .second = with(8 * n), .out = with(4 * n)};
    if (!made.first || !made.second || !made.out) abort();
    return made;
}

static void release(void (*with)(void *), job it) { with(it.first), with(it.second), with(it.out); }

static void measure_all(const int powers[SIZES], char **chosen) {
    size_t n = (size_t)1 << powers[SIZES - 1];
    job host = allocate(malloc, n), device = allocate(peer_allocate, n), original = allocate(peer_allocate, n);
    for (const work *what = works; what < works + sizeof works / sizeof *works; what++)
        for (int size = what->order == RANDOM ? 0 : SIZES - 1; size < SIZES; size++)
            if (is_chosen(chosen, what->name) && peer_has(what->which, what->order == RANDOM))
                measure(what, powers[size], host, device, original);
    release(free, host), release(peer_release, device), release(peer_release, original);
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < sizeof scales / sizeof *scales; i++) {
        if (strcmp(argv[1], scales[i].name) != 0) continue;
        peer_start();
        measure_all(scales[i].powers, argv + 2);
        return 0;
    }
    fprintf(stderr, "usage: %s gpu|cpu|tiny [WORK...], where the first word chooses the sizes\n", argv[0]);
    return 2;
}
