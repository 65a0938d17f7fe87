// A copy between two layouts of one shape, in as few dimensions as it can have.
#pragma once

#include "algorithm/arguments.h"

typedef struct {
    unsigned rank;
    const size_t *extents; // none is 0
    size_t item_bytes;
} shape;

typedef struct {
    char *data;
    ptrdiff_t steps[HD_MOST_RANK_]; // in bytes
} layout;

typedef struct {
    size_t extent;
    ptrdiff_t to, from; // steps
} axis;

enum { MOST_AXES = HD_MOST_RANK_ + 1 }; // the words of a run may need one

// Runs of bytes that are adjacent on both sides. Along the axes the destination's steps are positive, and grow.
typedef struct {
    char *to;
    const char *from;
    size_t run_bytes;
    unsigned axis_count;
    axis axes[MOST_AXES];
} transfer;

typedef struct {
    char *start;
    size_t bytes;
} span;

// transfer.c

transfer hd_transfer_between(const shape *of, const layout *to, const layout *from);

// From the lowest element to the end of the highest.
span hd_span_of(const shape *of, const layout *elements);

// In `memory`, with the model's order and directions and without its gaps.
layout hd_packed_like(const shape *of, const layout *model, char *memory);

// Gives HD_OK, or the first failure.
typedef hd_status run_copier(hd_queue *queue, void *to, const void *from, size_t bytes);
hd_status hd_copy_each_run(hd_queue *queue, const transfer *job, run_copier *copy);

// kernels.c

// The device reaches both sides, and they do not overlap.
hd_status hd_queue_transfer(hd_queue *queue, transfer job);
