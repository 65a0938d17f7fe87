// A radix sort for GPUs: one pass for each byte of the keys, from the lowest. A group orders a tile of keys by that
// digit in local memory, and writes each digit's run to its place. There are two ways to learn those places:
//
// - In a sweep, one count of all digits comes first, and each tile then looks back at the tiles before it (Adinets and
//   Merrill's Onesweep). That needs groups that have started to go on, which only NVIDIA promises.
// - In chunks, each pass counts, sums and then moves, and a group takes a chunk of tiles one after another.
#pragma once

#include "algorithm/sort/job.h"

enum { DIGITS = 256 };

// A group has *_GROUP items, and each of them *_KEYS keys of a tile.
enum { CHUNK_GROUP = DIGITS, CHUNK_KEYS = 8, CHUNK_TILE = CHUNK_GROUP * CHUNK_KEYS };

// The larger a sweep's tile, the longer the runs that it writes. The small group's tiles fit in 48 KB of local memory,
// and the large one's in the 99 KB that every GPU from sm_80 on has.
enum { SMALL_SWEEP_GROUP = 384, LARGE_SWEEP_GROUP = 512, LOOK_BACK_TILES = 2 };

#define WIDEST(key_bytes, value_bytes) ((key_bytes) > (value_bytes) ? (key_bytes) : (value_bytes))
#define BY_WIDTHS(key_bytes, value_bytes, wide, paired, narrow) \
    (WIDEST(key_bytes, value_bytes) == 8 ? (wide) : (value_bytes) ? (paired) : (narrow))
#define SWEEP_KEYS(group, key_bytes, value_bytes)                                 \
    ((group) == LARGE_SWEEP_GROUP ? BY_WIDTHS(key_bytes, value_bytes, 17, 17, 27) \
                                  : BY_WIDTHS(key_bytes, value_bytes, 11, 15, 19))

typedef struct {
    sort_arrays from, to;
    size_t count;
    key_kind kind;
    unsigned value_bytes;
    unsigned byte; // of the keys: this pass's digit

    // A row of DIGITS. In a sweep, where each digit's keys start, with a row for each byte; else how many there are.
    uint64_t *totals;

    uint64_t *statuses; // of a sweep: a row for each tile
    unsigned *ticket;

    uint64_t *before_chunks; // a row for each chunk: its count of each digit, and then that of the chunks before it
    size_t chunk_keys;
} radix_pass;

typedef void radix_kernel(radix_pass pass);

typedef struct {
    radix_kernel *count, *move_chunks;
    radix_kernel *sweep[3]; // by the values' bytes, over 4
} radix_kernels;

extern const radix_kernels hd_radix_8, hd_radix_16, hd_radix_32, hd_radix_64;
