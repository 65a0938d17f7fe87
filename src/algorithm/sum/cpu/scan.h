// On the CPU, one item scans a tile, a vector at a time.
#pragma once

#include "vectors.h"

// An output this large would not stay in the cache. Writing around that saves reading each line first.
enum { STREAMED_BYTES = 32 << 20 };

typedef item aligned_vector __attribute__((ext_vector_type(LANES), aligned(16)));

#define LANE_BEFORE(lane, step) ((lane) < (step) ? (lane) : LANES + (lane) - (step))
#define FOUR_BEFORE(lane, step) \
    LANE_BEFORE(lane, step), LANE_BEFORE((lane) + 1, step), LANE_BEFORE((lane) + 2, step), LANE_BEFORE((lane) + 3, step)
#define SHIFTED(vector, step)                                                                                        \
    __builtin_shufflevector((sum_vector)0, vector, FOUR_BEFORE(0, step), FOUR_BEFORE(4, step), FOUR_BEFORE(8, step), \
                            FOUR_BEFORE(12, step))

// Gives the sum of the vectors.
INLINE sum scan_vectors(item *out, const item *in, unsigned count, sum start, bool is_exclusive, bool streams) {
    sum_vector before = 0;
    for (unsigned i = 0; i < count; i += LANES) {
        sum_vector sums = __builtin_convertvector(*(const item_vector *)(in + i), sum_vector);
        sums += SHIFTED(sums, 1);
        sums += SHIFTED(sums, 2);
        sums += SHIFTED(sums, 4);
        sums += SHIFTED(sums, 8);
        sum_vector own = is_exclusive ? SHIFTED(sums, 1) : sums;
        item_vector results = __builtin_convertvector(start + (before + own), item_vector);
        before += sums[LANES - 1];
        if (streams)
            __builtin_nontemporal_store(results, (aligned_vector *)(out + i));
        else
            *(item_vector *)(out + i) = results;
    }
    return before[0];
}

INLINE void scan_run(item *out, const item *in, unsigned count, sum start, bool is_exclusive, bool streams) {
    unsigned whole = count / LANES * LANES;
    sum before = 0;
    for (unsigned i = 0; i < whole; i += BLOCK)
        before += scan_vectors(out + i, in + i, items_from(i, whole, BLOCK), start + before, is_exclusive, streams);
    start += before, before = 0;
    for (unsigned i = whole; i < count; i++) {
        sum after = before + (sum)in[i];
        out[i] = (item)(start + (is_exclusive ? before : after));
        before = after;
    }
}

INLINE void scan_tile(scan_job job) {
    size_t tile = hd_global_id(0), first = tile * TILE;
    item *out = (item *)job.out + first;
    const item *in = (const item *)job.in + first;
    unsigned count = items_from(first, job.count, TILE);
    sum start = job.starts ? ((const sum *)job.starts)[tile] : 0;
    // Two calls, or the optimiser would merge the two stores into an ordinary one.
    if (job.count >= STREAMED_BYTES / sizeof(item) && out != in && (uintptr_t)out % _Alignof(aligned_vector) == 0) {
        scan_run(out, in, count, start, job.is_exclusive, true);
        hd_fence();
    } else {
        scan_run(out, in, count, start, job.is_exclusive, false);
    }
}
