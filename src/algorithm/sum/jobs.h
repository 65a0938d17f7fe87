// What the host and the kernels of scans and segmented sums share. `sums` and `starts` have the type that sums are kept
// in, which is the items' own but for `_Float16`.
#pragma once

#include "algorithm/tiles.h"

typedef struct {
    void *sums; // one for each tile
    const void *in;
    const bool *is_wanted; // NULL for all. Other tiles get 0
} tile_sums_job;

typedef struct {
    void *out;
    const void *in;
    size_t count;
    const void *starts;   // the sum before each tile; NULL for a lone one, and where tiles look back
    uint64_t *board;      // where they do that: see gpu/look_back.h
    unsigned tiles_ahead; // and how far they prefetch
    bool is_exclusive;
} scan_job;

typedef struct {
    const void *items;
    unsigned bytes;
    size_t segments;
} segment_offsets;

typedef struct {
    void *out;
    const void *in;
    size_t count;
    segment_offsets offsets;
    const unsigned *has_bad_offsets;
    const void *sums; // of the whole tiles of `in`, then of the whole tiles of those, and so on
    unsigned team;    // the items of a group that share a segment
} segments_job;

typedef struct sum_kernels {
    void (*sum_tiles)(tile_sums_job);
    void (*scan)(scan_job);
    void (*sum_segments)(segments_job);
    unsigned item_bytes;
    const struct sum_kernels *of_sums;
} sum_kernels;

extern const sum_kernels hd_sums_u8, hd_sums_u16, hd_sums_u32, hd_sums_u64, hd_sums_f16, hd_sums_f32, hd_sums_f64;

// Refuses a type that has no sums.
hd_status hd_find_sum_kernels(hd_queue *queue, hd_element_ type, const sum_kernels **kernels);

// Tiles that look back are as large as a group's registers allow, since their loads must cover the wait.
#define LOOK_BACK_TILE(item_bytes) ((item_bytes) < sizeof(uint64_t) ? 4 * TILE : 2 * TILE)

// A board has a ticket counter, and then the nodes of each level of a tree. A node has a word for each 4 bytes of a
// sum.
enum { FAN_BITS = 5, FAN = 1 << FAN_BITS, LEVELS = 7, TICKET_WORDS = 32 };

INLINE size_t nodes_below(unsigned level, size_t tiles) {
    size_t nodes = 0;
    for (; level; level--, tiles /= FAN) nodes += (tiles | (FAN - 1)) + 1;
    return nodes;
}

// An item of a team takes at most this many values, and leaves a longer segment to its whole group.
enum { MOST_TEAM = 32, TEAM_SHARE = TILE / MOST_TEAM };
