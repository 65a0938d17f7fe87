// Tracing of what a device runs.
#pragma once

#include "runtime/backend.h"

// The same back end, with its launches, copies and waits told to the subscribers.
const hd_backend *hd_tracing(const hd_backend *backend);

// Who queued a piece of work, and when.
typedef struct {
    int thread;
    uint32_t queue;
    int64_t time_ns;
} hd_origin;

// For work that this thread queues now.
hd_origin hd_trace_origin(const hd_device *device, const void *stream);

// For work that was held back: until NULL is given, what this thread runs has that origin.
void hd_trace_assume_origin(const hd_origin *origin);
