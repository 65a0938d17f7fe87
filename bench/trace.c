// Prints the nanoseconds of one turn. run.sh runs it with and without a trace.
// usage: trace_heddle launch|region|kernel TURNS
#include "clock.h"

#include <heddle.h>
#include <stdio.h>
#include <string.h>

enum { LEAST_KERNEL_NS = 100000 };

HD_KERNEL static void touch(long *count) { count[hd_global_id(0)]++; }
HD_KERNEL static void prepare(long *count) { count[hd_global_id(0)] = 0; }
HD_KERNEL static void spin(long *state, long steps) {
    unsigned long value = (unsigned long)state[hd_global_id(0)];
    for (long i = 0; i < steps; i++) value = (value ^ value >> 7) * 0x9e3779b97f4a7c15 + 1;
    state[hd_global_id(0)] = (long)value;
}

static hd_queue *q;
static long *cell;

static double time_launches(long turns) {
    double start = now();
    for (long i = 0; i < turns; i++) hd_launch(q, hd_range(1), touch, cell);
    hd_check(hd_wait(q));
    double seconds = now() - start;
    long count = 0;
    hd_copy(q, &count, cell, sizeof count);
    hd_check(hd_wait(q));
    if (count == turns) return seconds / (double)turns;
    fprintf(stderr, "%ld of %ld kernels ran\n", count, turns);
    exit(1);
}

static double time_regions(long turns) {
    double start = now();
    for (long i = 0; i < turns; i++) hd_region_begin("step"), hd_region_end();
    return (now() - start) / (double)turns;
}

// A kernel goes first, so that the events do not also time the launch.
static double time_between_events(long steps) {
    hd_event *before, *after;
    double seconds;
    hd_launch(q, hd_range(1), spin, cell, steps);
    hd_check(hd_event_record(q, &before));
    hd_launch(q, hd_range(1), spin, cell, steps);
    hd_check(hd_event_record(q, &after));
    hd_check(hd_event_elapsed(before, after, &seconds));
    hd_event_destroy(before);
    hd_event_destroy(after);
    return seconds;
}

static double time_kernels(long turns) {
    long steps = 1000;
    for (int long_runs = 0; long_runs < 5;) { // one may only have been disturbed
        long_runs++;
        if (time_between_events(steps) * 1e9 < LEAST_KERNEL_NS) steps += steps / 4, long_runs = 0;
    }
    double *times = calloc((size_t)turns, sizeof *times);
    for (long i = 0; i < turns; i++) times[i] = time_between_events(steps);
    double middle = median(times, (size_t)turns);
    free(times);
    return middle;
}

int main(int argc, char **argv) {
    long turns = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (turns < 1) return fputs("usage: trace_heddle launch|region|kernel TURNS\n", stderr), 2;
    hd_check(hd_queue_create(&q, NULL));
    cell = hd_alloc(q, HD_DEVICE, sizeof *cell);
    hd_launch(q, hd_range(1), prepare, cell);
    hd_check(hd_wait(q));
    double (*measure)(long) = strcmp(argv[1], "region") == 0 ? time_regions : time_launches;
    if (strcmp(argv[1], "kernel") == 0) measure = time_kernels;
    printf("%.1f\n", measure(turns) * 1e9);
    hd_free(q, cell);
    hd_queue_destroy(q);
}
