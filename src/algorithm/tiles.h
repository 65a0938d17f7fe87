// Scans, sums and compaction cut an array into tiles. The CPU gives a tile to one item, and other devices to a group.
#pragma once

#include "algorithm/arguments.h"
#include "runtime/arithmetic.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("unroll")

enum { GROUP = 256, TILE = 4096 };

static inline bool hd_is_on(hd_queue *queue, const char *backend) {
    return strcmp(hd_queue_device(queue)->backend, backend) == 0;
}

static inline hd_shape hd_over_tiles(hd_queue *queue, size_t tiles) {
    return hd_is_on(queue, "cpu") ? hd_range(tiles) : hd_grid(hd_range(tiles), hd_range(GROUP));
}

// How many of `count` items lie in the tile that starts at `first`.
INLINE unsigned items_from(size_t first, size_t count, unsigned tile_items) {
    return (unsigned)hd_min(count - first, tile_items);
}
