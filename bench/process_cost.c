// Runs a command many times, and prints its median time and its peak resident memory as harness.c would.
// usage: process_cost WORK RUNS COMMAND...
#include "clock.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNS = 101 };

int main(int argc, char **argv) {
    long runs = argc > 3 ? strtol(argv[2], NULL, 10) : 0, peak_kib = 0;
    if (runs < 1 || runs > MOST_RUNS) {
        fprintf(stderr, "usage: %s WORK RUNS COMMAND..., with 1 to %d runs\n", argv[0], MOST_RUNS);
        return 2;
    }
    double seconds[MOST_RUNS];
    for (long run = 0; run < runs; run++) {
        double start = now();
        pid_t child = fork();
        if (child == 0) {
            if (freopen("/dev/null", "w", stdout)) execvp(argv[3], argv + 3);
            _exit(127);
        }
        int status;
        struct rusage usage;
        if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
            fprintf(stderr, "%s failed\n", argv[3]);
            return 1;
        }
        seconds[run] = now() - start;
        if (usage.ru_maxrss > peak_kib) peak_kib = usage.ru_maxrss;
    }
    printf("%s\t%.2f\tms\n%s_memory\t%.2f\tMiB\n", argv[1], median(seconds, (size_t)runs) * 1e3, argv[1],
           (double)peak_kib / 1024);
    return 0;
}
