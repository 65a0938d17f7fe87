// What the benchmarks of views share. Their arrays hold small integers, so every result is checked exactly.
#pragma once

#include "../peers/heddle_queue.h"

// All the variants of a work run in turns, so that a change in the machine's speed meets each alike.
typedef struct {
    const char *name;
    void (*queue_work)(const void *job);
    const void *job;
    double bytes;
} variant;

// Prints each one's bandwidth, under the name `work` followed by its own.
void measure(const char *work, const variant *variants, unsigned count);

// A device array of `float` or `double`, whose element i is value_at(i).
void *new_input(size_t count, size_t item_bytes);
static inline int value_at(size_t i) { return (int)(i * 0x9e3779b97f4a7c15U >> 52); }

// Runs the variant on zeroed output, and compares each element with `expected`.
void check(const variant *work, void *out, size_t count, size_t item_bytes, int (*expected)(const void *job, size_t i));

// Each array has about 2^size elements.
void run_stencils(unsigned size, char **chosen);
void run_copies(unsigned size, char **chosen);
