// What the applications share: their arguments, a clock, progress and a verdict.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// The command's word at that position, or the default.
static inline int read_number(int argc, char **argv, int position, const char *name, int usual, int least, int most) {
    if (position >= argc) return usual;
    char *end;
    long number = strtol(argv[position], &end, 10);
    if (end > argv[position] && !*end && number >= least && number <= most) return (int)number;
    fprintf(stderr, "%s: argument %d is %s, and '%s' will not do; give a number from %d to %d\n", argv[0], position,
            name, argv[position], least, most);
    exit(2);
}

static inline double seconds_now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// At most one line every two seconds, so a short run is silent.
static inline void show_progress(double part_done) {
    static double last;
    if (last == 0) last = seconds_now();
    if (seconds_now() - last < 2) return;
    last = seconds_now();
    fprintf(stderr, "%.0f%% done\n", 100 * part_done);
}

// Gives the exit status.
static inline int judge(const char *against, double error, double allowed) {
    printf("largest error against %s: %.2g, %s %.2g\n", against, error, error <= allowed ? "within" : "NOT WITHIN",
           allowed);
    return !(error <= allowed);
}

// Unlike fmax, it keeps a NaN.
static inline double worse(double a, double b) { return a > b || a != a ? a : b; }
