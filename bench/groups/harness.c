// Times one implementation of kernels.h, checks every result, and prints "work <tab> figure <tab> unit" lines.
// usage: PROGRAM gpu|cpu|tiny [WORK...]
#include "../choice.h"
#include "../clock.h"
#include "sizes.h"
#include "works.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { LEAST_RUNS = 3, MOST_RUNS = 21, ITEMS_IN_TURN = 64, DISTINCT_BODIES = 1021 };
#define SECONDS_FOR_RUNS 1.0

typedef struct {
    const char *name;
    unsigned side, product_side, bodies; // the streams have side * side elements
} scale;
static const scale scales[] = {{"gpu", 8192, 4096, 131072}, {"cpu", 4096, 1024, 8192}, {"tiny", 128, 48, 1280}};

typedef struct {
    job launch;
    size_t in_bytes, out_bytes;
    bool has_second;
    void (*fill)(void *memory, size_t bytes, uint32_t seed);
    bool (*is_right)(const job *on_host);
    double amount;
    const char *unit;
} work;

static uint32_t noise(size_t index, uint32_t seed) {
    uint32_t bits = ((uint32_t)index + seed * 40503U) * 2654435761U;
    return (bits ^ bits >> 15) * 2246822519U;
}

static void fill_bits(void *memory, size_t bytes, uint32_t seed) {
    for (size_t i = 0; i < bytes / 4; i++) ((uint32_t *)memory)[i] = noise(i, seed);
}

// Small whole numbers, whose sums are exact in any order.
static void fill_floats(void *memory, size_t bytes, uint32_t seed) {
    for (size_t i = 0; i < bytes / 4; i++) ((float *)memory)[i] = (float)(noise(i, seed) >> 27);
}

// Bodies repeat, so that checking all of them is quick.
static void fill_bodies(void *memory, size_t bytes, uint32_t seed) {
    for (size_t i = 0; i < bytes / 4; i++)
        ((float *)memory)[i] = (float)(noise(i % ((size_t)4 * DISTINCT_BODIES), seed) >> 8) * 0x1p-24F;
}

static bool has_sums(const job *on) {
    for (size_t group = 0; group < on->n / ITEMS; group++) {
        float sum = 0;
        for (size_t t = 0; t < ITEMS; t++) sum += ((float *)on->in)[group * ITEMS + t];
        if (((float *)on->out)[group] != sum) return false;
    }
    return true;
}

static uint64_t row_times(const float *matrix, size_t side, size_t row, const uint64_t *vector) {
    uint64_t sum = 0;
    for (size_t k = 0; k < side; k++) sum += (uint64_t)(int64_t)matrix[row * side + k] * vector[k];
    return sum;
}

// Freivalds' test, in exact integers: C x = A (B x).
static bool has_product(const job *on) {
    uint64_t x[on->n], b_x[on->n];
    for (size_t i = 0; i < on->n; i++) x[i] = noise(i, 3) | 1;
    for (size_t i = 0; i < on->n; i++) b_x[i] = row_times(on->second, on->n, i, x);
    for (size_t i = 0; i < on->n; i++)
        if (row_times(on->out, on->n, i, x) != row_times(on->in, on->n, i, b_x)) return false;
    return true;
}

static bool has_transpose(const job *on) {
    for (size_t left = 0; left < on->n; left += 8)
        for (size_t y = 0; y < on->n; y++)
            for (size_t x = left; x < left + 8; x++)
                if (((float *)on->out)[x * on->n + y] != ((float *)on->in)[y * on->n + x]) return false;
    return true;
}

static bool has_counts(const job *on) {
    unsigned counts[BINS] = {0};
    for (size_t i = 0; i < on->n; i++) counts[((uint8_t *)on->in)[i]]++;
    return memcmp(counts, on->out, sizeof counts) == 0;
}

static bool has_scans(const job *on) {
    unsigned sum = 0;
    for (size_t i = 0; i < on->n; sum += ((unsigned *)on->in)[i++]) {
        if (i % ITEMS == 0) sum = 0;
        if (((unsigned *)on->out)[i] != sum) return false;
    }
    return true;
}

// Within 10^-4 of the sum of the terms' sizes, which is well under one tile's share.
static bool has_pulls(const job *on) {
    const float (*bodies)[4] = on->in, (*pulls)[4] = on->out;
    for (size_t own = 0; own < DISTINCT_BODIES; own++) {
        double pull[3] = {0}, size[3] = {0};
        for (size_t other = 0; other < DISTINCT_BODIES; other++) {
            size_t copies = (on->n - other + DISTINCT_BODIES - 1) / DISTINCT_BODIES;
            double offset[3], square = SOFTENING;
            for (int d = 0; d < 3; d++) {
                offset[d] = bodies[other][d] - bodies[own][d];
                square += offset[d] * offset[d];
            }
            double strength = (double)copies * bodies[other][3] / (square * sqrt(square));
            for (int d = 0; d < 3; d++) {
                pull[d] += offset[d] * strength;
                size[d] += fabs(offset[d] * strength);
            }
        }
        for (size_t i = own; i < on->n; i += DISTINCT_BODIES)
            for (int d = 0; d < 3; d++)
                if (!(fabs(pulls[i][d] - pull[d]) <= 1e-4 * size[d])) return false;
    }
    return true;
}

static double time_runs(const job *on) {
    double seconds[MOST_RUNS], start = now();
    size_t runs = 0;
    while (runs < LEAST_RUNS || (runs < MOST_RUNS && now() - start < SECONDS_FOR_RUNS)) {
        peer_begin_timing();
        peer_launch(on);
        seconds[runs++] = peer_end_timing();
    }
    return median(seconds, runs);
}

static void *upload(const void *from, size_t bytes) {
    void *memory = peer_allocate(bytes);
    peer_copy(memory, from, bytes);
    return memory;
}

// The first run, which is not timed, gives the result that is checked.
static void measure(const work *what, job host) {
    job device = what->launch;
    host.n = device.n;
    what->fill(host.in, what->in_bytes, 1);
    device.in = upload(host.in, what->in_bytes);
    if (what->has_second) {
        what->fill(host.second, what->in_bytes, 2);
        device.second = upload(host.second, what->in_bytes);
    }
    device.out = upload(memset(host.out, 0, what->out_bytes), what->out_bytes);
    if (peer_launch(&device)) {
        peer_copy(host.out, device.out, what->out_bytes);
        if (!what->is_right(&host)) {
            fprintf(stderr, "%s gave a wrong result\n", device.kernel);
            exit(1);
        }
        printf("%s\t%.3f\t%s\n", device.kernel, what->amount / time_runs(&device) * 1e-9, what->unit);
    }
    peer_release(device.in);
    if (device.second) peer_release(device.second);
    peer_release(device.out);
}

static void measure_all(scale of, char **chosen) {
    const unsigned n = of.side * of.side, m = of.product_side, squares = of.side / SQUARE;
    const size_t bytes = (size_t)4 * n, matrix_bytes = (size_t)4 * m * m, body_bytes = of.bodies * sizeof(body);
    // clang-format off
#define LINE(name, items, size) {name, {(items) / ITEMS, 1}, {ITEMS, 1}, .n = (size)}
    const work works[] = {
        {LINE("reduce", n, n),     bytes, bytes / ITEMS, false, fill_floats, has_sums,  4.0 * n, "GB/s"},
        {LINE("group_sum", n, n),  bytes, bytes / ITEMS, false, fill_floats, has_sums,  4.0 * n, "GB/s"},
        {LINE("scan", n, n),       bytes, bytes,         false, fill_bits,   has_scans, 8.0 * n, "GB/s"},
        {LINE("group_scan", n, n), bytes, bytes,         false, fill_bits,   has_scans, 8.0 * n, "GB/s"},
        {LINE("histogram", 4 * n / ITEMS_IN_TURN, 4 * n),
         bytes, BINS * sizeof(unsigned), false, fill_bits, has_counts, 4.0 * n, "GB/s"},
        {{"transpose", {squares, squares}, {SQUARE, SQUARE_ROWS}, .n = of.side},
         bytes, bytes, false, fill_floats, has_transpose, 8.0 * n, "GB/s"},
        {{"product", {m / TILE, m / TILE}, {TILE, TILE}, .n = m},
         matrix_bytes, matrix_bytes, true, fill_floats, has_product, 2.0 * m * m * m, "GFLOP/s"},
        {LINE("n_body", of.bodies, of.bodies),
         body_bytes, body_bytes, false, fill_bodies, has_pulls, (double)of.bodies * of.bodies, "Gpairs/s"},
    };
    // clang-format on
    job host = {.in = malloc(bytes), .second = malloc(matrix_bytes), .out = malloc(bytes)};
    if (!host.in || !host.second || !host.out) abort();
    for (size_t i = 0; i < sizeof works / sizeof *works; i++)
        if (is_chosen(chosen, works[i].launch.kernel)) measure(&works[i], host);
    free(host.in);
    free(host.second);
    free(host.out);
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc > 1 && i < sizeof scales / sizeof *scales; i++) {
        if (strcmp(argv[1], scales[i].name) != 0) continue;
        peer_start();
        measure_all(scales[i], argv + 2);
        return 0;
    }
    fprintf(stderr, "usage: %s gpu|cpu|tiny [WORK...], where the first word chooses the sizes\n", argv[0]);
    return 2;
}
