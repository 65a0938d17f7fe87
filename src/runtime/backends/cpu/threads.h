// The CPU device's threads.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum { HD_MAX_THREADS = 1024 };

typedef struct {
    void (*run)(const void *context, uint64_t begin, uint64_t end);
    const void *context;
    uint64_t count;
    uint64_t grain;   // parts start at multiples of this
    unsigned threads; // the caller included
    bool is_placed;   // each thread must run its own share, because it matters who touches the memory
} hd_job;

// Call once. Workers start when a job first needs them. Thread `t` stays on `places[t * place_count / threads]`.
void hd_threads_configure(unsigned threads, const cpu_set_t *places, unsigned place_count);

// Runs all of the job before it returns. Thread `t` starts with the t-th equal share, and then helps the others.
void hd_threads_run(const hd_job *job);

void hd_threads_after_fork(void);
