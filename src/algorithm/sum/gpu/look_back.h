// How a tile learns the sum before it in the pass that reads it. It waits for earlier tiles, and so needs a device that
// goes on running the groups that it has started.
//
// Sums are posted on a board, as the nodes of a fixed tree: each tile's own, that of each 32 tiles, of each 32 of
// those, and so on. A tile adds its earlier siblings and those of its ancestors. So the order of additions does not
// depend on timing, and a node waits only for the nodes below it, where a running sum would make a chain of all tiles.
#pragma once

#include "../values.h"

_Static_assert(LEVELS < GROUP / FAN, "each level needs a warp, and so does the posting");

// Each word has 32 bits of a sum under a mark, so that reading it needs no fence.
enum { NODE_WORDS = (sizeof(sum) + 3) / 4 };
#define POSTED ((uint64_t)1 << 32)

typedef union {
    uint32_t halves[NODE_WORDS];
    sum value;
} node_bits;

INLINE uint64_t *node_at(uint64_t *board, unsigned level, size_t index) {
    return board + TICKET_WORDS + (nodes_below(level, hd_group_count(0)) + index) * NODE_WORDS;
}

INLINE void post(uint64_t *node, sum value) {
    node_bits bits = {{0}};
    bits.value = value;
    UNROLLED for (unsigned i = 0; i < NODE_WORDS; i++)
        __atomic_store_n(node + i, POSTED | bits.halves[i], __ATOMIC_RELAXED);
}

INLINE sum wait_for(const uint64_t *node) {
    for (;;) {
        node_bits bits;
        uint64_t marks = POSTED;
        UNROLLED for (unsigned i = 0; i < NODE_WORDS; i++) {
            uint64_t word = __atomic_load_n(node + i, __ATOMIC_RELAXED);
            bits.halves[i] = (uint32_t)word;
            marks &= word;
        }
        if (marks) return bits.value;
    }
}

// A warp calls it.
INLINE sum sum_earlier_siblings(uint64_t *board, unsigned level, size_t index) {
    unsigned lane = hd_subgroup_lane(), earlier = index % FAN;
    return (sum)hd_subgroup_sum(lane < earlier ? wait_for(node_at(board, level, index - earlier + lane)) : 0);
}

// Groups start in any order, so they take their tiles in the order that they do start.
INLINE size_t take_tile(uint64_t *board) {
    HD_LOCAL size_t ticket;
    if (hd_local_id(0) == 0) ticket = board ? hd_atomic_add(board, 1) : 0;
    hd_barrier();
    return ticket;
}

// The last of 32 siblings also posts their parent.
INLINE void post_tile(uint64_t *board, size_t tile, sum total) {
    for (unsigned level = 0;; level++, tile /= FAN) {
        if (hd_subgroup_lane() == FAN - 1) post(node_at(board, level, tile), total);
        if (tile % FAN != FAN - 1) return;
        total += sum_earlier_siblings(board, level, tile);
    }
}

// The group's last item has the tile's `total`. Holds a barrier.
INLINE sum look_back(uint64_t *board, size_t tile, sum total) {
    HD_LOCAL sum of_level[LEVELS];
    unsigned level = hd_subgroup_id();
    if (level < LEVELS) {
        sum part = sum_earlier_siblings(board, level, tile >> FAN_BITS * level);
        if (hd_subgroup_lane() == 0) of_level[level] = part;
    } else if (board) {
        post_tile(board, tile, total);
    }
    hd_barrier();
    sum start = 0;
    UNROLLED for (unsigned i = 0; i < LEVELS; i++) start += of_level[i];
    return start;
}
