// Runs the host build of a kernel (see host_build.sh) as a GPU would. It is not thread-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WARP = 32, MOST_BLOCK_THREADS = 1024, MOST_SHARED_BYTES = 227 << 10 };

// What host_build.awk writes for each entry point, under the name "ENTRY.host".
typedef struct {
    void (*run)(const void *parameter);
    unsigned most_threads;
    unsigned threads_meet; // at a barrier, a shuffle or a vote
    size_t parameter_bytes, variable_count;
    struct {
        char *start;
        size_t bytes;
    } variables[]; // in shared memory
} host_kernel;

typedef struct {
    const host_kernel *kernel;
    unsigned blocks[3], block[3];
    unsigned dynamic_bytes;
} grid;

// Gives the driver's result. A fault is explained on stderr.
int run_grid(const grid *launched, const void *parameter);
