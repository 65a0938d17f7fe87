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
enum { SWEEP_GROUP = 384, NARROW_KEYS = 19, PAIRED_KEYS = 15, WIDE_KEYS = 11, LOOK_BACK_TILES = 4 };

#define WIDEST(key_bytes, value_bytes) ((key_bytes) > (value_bytes) ? (key_bytes) : (value_bytes))
#define SWEEP_KEYS(key_bytes, value_bytes) \
    (WIDEST(key_bytes, value_bytes) == 8 ? WIDE_KEYS : (value_bytes) ? PAIRED_KEYS : NARROW_KEYS)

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
