// Times one implementation of works.h, checks every result, and prints "work <tab> figure <tab> unit" lines.
// usage: PROGRAM LOG2_ELEMENTS [WORK...]
#include "choice.h"
#include "clock.h"
#include "works.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// Inputs repeat with a prime period, so one period checks the whole output, and no index error goes unseen.
enum { PERIOD = 1000003, MARGIN = 1 << 16, ROW = 1 << 14, PRIME_ROW = 16381, REPEATS = 21, SMALL = 1024 };
enum { MOST_CUDA_ROWS = 65535 };

#define REFERENCE(name, type, arrays, dimensions, statement)                                   \
    static void fill_##name(void *memory, size_t count, unsigned seed) {                       \
        for (size_t i = 0; i < count; i++)                                                     \
            ((type *)memory)[i] = (type)((uint32_t)((i % PERIOD + seed) * 2654435761U) >> 24); \
    }                                                                                          \
    static void serial_##name(KERNEL_PARAMETERS(type)) {                                       \
        (void)b, (void)s, (void)w;                                                             \
        for (size_t i = MARGIN; i < MARGIN + PERIOD; i++) statement;                           \
    }                                                                                          \
    static void expect_##name(const operands *on) { serial_##name(KERNEL_ARGUMENTS(type, on)); }
KERNELS(REFERENCE)

#define DESCRIPTION(name, type, arrays, dimensions, statement) \
    {#name, sizeof(type), arrays, dimensions, fill_##name, expect_##name},
static const struct kernel {
    const char *name;
    size_t element, arrays, dimensions;
    void (*fill)(void *memory, size_t count, unsigned seed);
    void (*expect)(const operands *on);
} kernels[] = {KERNELS(DESCRIPTION)};

static char **chosen;
static operands host, device; // both with a margin on each side

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void tile(void *to, const void *period, size_t count, size_t element) {
    for (size_t at = 0; at < count; at += PERIOD)
        peer_copy((char *)to + at * element, period, least(PERIOD, count - at) * element);
}

static operands prepare(const struct kernel *kernel, size_t width, size_t height) {
    size_t padded = width * height + (size_t)2 * MARGIN, margin = MARGIN * kernel->element;
    kernel->fill(host.a, PERIOD + 2 * MARGIN, 1);
    kernel->fill(host.b, PERIOD + 2 * MARGIN, 2);
    kernel->fill(host.c, PERIOD + 2 * MARGIN, 3);
    tile(device.a, host.a, padded, kernel->element);
    if (kernel->arrays > 2) tile(device.b, host.b, padded, kernel->element);
    tile(device.c, host.c, padded, kernel->element);
    host.width = width;
    kernel->expect(&host);
    return (operands){(char *)device.a + margin, (char *)device.b + margin, (char *)device.c + margin, width, height};
}

static void check(const struct kernel *kernel, const operands *on) {
    size_t count = on->width * on->height;
    for (size_t at = 0; at < count; at += PERIOD) {
        size_t bytes = least(PERIOD, count - at) * kernel->element;
        peer_copy(host.a, (char *)on->c + at * kernel->element, bytes);
        if (memcmp(host.a, (char *)host.c + MARGIN * kernel->element, bytes) == 0) continue;
        fprintf(stderr, "%s gave a wrong result after element %zu\n", kernel->name, at);
        exit(1);
    }
}

static void measure_bandwidth(kernel_id id, const char *suffix, size_t width, size_t height) {
    const struct kernel *kernel = &kernels[id];
    char work[64];
    snprintf(work, sizeof work, "%s%s", kernel->name, suffix);
    if (!is_chosen(chosen, work)) return;
    operands on = prepare(kernel, width, height);
    double seconds[REPEATS];
    for (int run = -3; run < REPEATS; run++) {
        peer_begin_timing();
        peer_launch(id, &on);
        seconds[run < 0 ? 0 : run] = peer_end_timing();
    }
    check(kernel, &on);
    printf("%s\t%.1f\tGB/s\n", work,
           (double)(width * height * kernel->element * kernel->arrays) / median(seconds, REPEATS) * 1e-9);
}

static size_t prime_below(size_t limit) {
    for (size_t candidate = limit - 1;; candidate--) {
        size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor) divisor++;
        if (divisor * divisor > candidate) return candidate;
    }
}

static void launch_only(const operands *on) { peer_launch(KERNEL_triad, on); }

static void launch_and_wait(const operands *on) {
    peer_launch(KERNEL_triad, on);
    peer_wait();
}

static void allocate_and_release(const operands *on) {
    (void)on;
    peer_release(peer_allocate(16 << 20));
}

static void measure_latency(const char *work, void (*step)(const operands *), int steps) {
    if (!is_chosen(chosen, work)) return;
    operands on = prepare(&kernels[KERNEL_triad], SMALL, 1);
    launch_and_wait(&on);
    double seconds[REPEATS];
    for (int run = -1; run < REPEATS; run++) {
        double start = now();
        for (int i = 0; i < steps; i++) step(&on);
        peer_wait();
        seconds[run < 0 ? 0 : run] = (now() - start) / steps;
    }
    check(&kernels[KERNEL_triad], &on);
    printf("%s\t%.3f\tus\n", work, median(seconds, REPEATS) * 1e6);
}

// Each kernel adds to what the one before it left, so the result shows that all of them ran.
static void measure_graph(void) {
    enum { LAUNCHES = 100, REPLAYS = 50 };
    if (!peer_record || !is_chosen(chosen, "graph")) return;
    operands on = prepare(&kernels[KERNEL_add], SMALL, 1);
    on.c = on.a;
    peer_record(KERNEL_add, &on, LAUNCHES);
    double seconds[REPEATS];
    for (int run = -1; run < REPEATS; run++) {
        double start = now();
        for (int i = 0; i < REPLAYS; i++) peer_replay();
        peer_wait();
        seconds[run < 0 ? 0 : run] = (now() - start) / REPLAYS;
    }
    const double *a = host.a, *b = host.b;
    for (size_t i = MARGIN; i < MARGIN + SMALL; i++)
        ((double *)host.c)[i] = a[i] + b[i] * LAUNCHES * REPLAYS * (REPEATS + 1);
    check(&kernels[KERNEL_add], &on);
    printf("graph\t%.3f\tus\n", median(seconds, REPEATS) * 1e6);
}

int main(int argc, char **argv) {
    long log2_count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (log2_count < 16 || log2_count > 30) {
        fprintf(stderr, "usage: %s LOG2_ELEMENTS [WORK...], with LOG2_ELEMENTS from 16 to 30\n", argv[0]);
        return 2;
    }
    chosen = argv + 2;
    size_t count = (size_t)1 << log2_count, bytes = (count + (size_t)2 * MARGIN) * sizeof(double);
    static double periods[3][PERIOD + 2 * MARGIN];
    host = (operands){periods[0], periods[1], periods[2], 0, 0};
    peer_start();
    device = (operands){peer_allocate(bytes), peer_allocate(bytes), peer_allocate(bytes), 0, 0};

    for (kernel_id id = 0; id < KERNEL_COUNT; id++) {
        bool has_rows = kernels[id].dimensions == 2;
        size_t items = kernels[id].element == 1 ? count * sizeof(float) : count; // or the start would be 3% of the time
        size_t rows = least(items / ROW, MOST_CUDA_ROWS);
        measure_bandwidth(id, "", has_rows ? ROW : items, has_rows ? rows : 1);
        if (has_rows) measure_bandwidth(id, "_prime", PRIME_ROW, prime_below(rows));
    }
    measure_bandwidth(KERNEL_copy_float, "_prime", prime_below(count), 1);
    measure_latency("launch", launch_only, 2000);
    measure_latency("launch_wait", launch_and_wait, 1000);
    measure_graph();
    measure_latency("allocate", allocate_and_release, 20);
    return 0;
}
