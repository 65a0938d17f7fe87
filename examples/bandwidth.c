// Times streaming kernels with events, and checks what they wrote.
#include <heddle.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 256 << 20, DOUBLES = BYTES / sizeof(double), RUNS = 10 };

HD_KERNEL void fill(double *a, double *b, double *c) {
    size_t i = hd_global_id(0);
    a[i] = (double)i, b[i] = 2, c[i] = -1;
}

HD_KERNEL void copy_bytes(const double *a, const double *b, double *c) {
    (void)b;
    ((uint8_t *)c)[hd_global_id(0)] = ((const uint8_t *)a)[hd_global_id(0)];
}

HD_KERNEL void mul(const double *a, const double *b, double *c) {
    (void)b;
    c[hd_global_id(0)] = 3 * a[hd_global_id(0)];
}

HD_KERNEL void add(const double *a, const double *b, double *c) {
    size_t i = hd_global_id(0);
    c[i] = a[i] + b[i];
}

HD_KERNEL void triad(const double *a, const double *b, double *c) {
    size_t i = hd_global_id(0);
    c[i] = a[i] + 3 * b[i];
}

static const struct work {
    const char *name;
    void (*kernel)(const double *, const double *, double *);
    size_t items;
    int arrays;
    double last; // what c should end with
} works[] = {
    {"copy, uint8_t", copy_bytes, BYTES, 2, DOUBLES - 1},
    {"mul, double", mul, DOUBLES, 2, 3.0 * (DOUBLES - 1)},
    {"add, double", add, DOUBLES, 3, DOUBLES + 1},
    {"triad, double", triad, DOUBLES, 3, DOUBLES + 5},
};

static double time_launches(hd_queue *q, const struct work *work, const double *a, const double *b, double *c) {
    hd_launch(q, hd_range(work->items), work->kernel, a, b, c); // the first launch loads the image
    hd_event *start, *end;
    hd_check(hd_event_record(q, &start));
    for (int run = 0; run < RUNS; run++) hd_launch(q, hd_range(work->items), work->kernel, a, b, c);
    hd_check(hd_event_record(q, &end));
    double seconds;
    hd_check(hd_event_elapsed(start, end, &seconds));
    hd_event_destroy(start), hd_event_destroy(end);
    return seconds / RUNS;
}

int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    double *a = hd_alloc(q, HD_DEVICE, BYTES), *b = hd_alloc(q, HD_DEVICE, BYTES), *c = hd_alloc(q, HD_DEVICE, BYTES);
    hd_check(a && b && c ? HD_OK : HD_ERROR_MEMORY);
    hd_launch(q, hd_range(DOUBLES), fill, a, b, c);

    printf("%-15s %8s   on %s, %d MiB per array\n", "kernel", "GB/s", hd_queue_device_id(q), BYTES >> 20);
    for (const struct work *work = works; work < works + sizeof works / sizeof *works; work++) {
        double seconds = time_launches(q, work, a, b, c), last;
        hd_copy(q, &last, c + DOUBLES - 1, sizeof last);
        hd_check(hd_wait(q));
        if (last != work->last) {
            fprintf(stderr, "%s gave %g instead of %g\n", work->name, last, work->last);
            exit(1);
        }
        printf("%-15s %8.1f\n", work->name, (double)work->arrays * BYTES / seconds * 1e-9);
    }
    hd_free(q, a), hd_free(q, b), hd_free(q, c);
    hd_queue_destroy(q);
}
