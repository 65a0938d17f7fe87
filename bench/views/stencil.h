#pragma once

#include "harness.h"

typedef struct {
    unsigned rank;
    size_t side, item_bytes;
    void *out, *in;
} stencil;

// Each queues a `stencil`. The last two are one source, built without and with --checked.
void queue_raw(const void *job);
void queue_views(const void *job);
void queue_checked(const void *job);
