// A group scans a tile: each item its packs, and all together the packs' sums.
#pragma once

#include "algorithm/prefetch.h"
#include "packs.h"

#if HD_ARCH_NVIDIA_GPU
#include "look_back.h"

enum { SCAN_TILE = LOOK_BACK_TILE(sizeof(item)) };

INLINE size_t own_tile(const scan_job *job) { return take_tile(job->board); }
INLINE sum meet_at_start(const scan_job *job, size_t tile, sum total) { return look_back(job->board, tile, total); }
#else
enum { SCAN_TILE = TILE };

INLINE size_t own_tile(const scan_job *job) { return (void)job, hd_group_id(0); }

INLINE sum meet_at_start(const scan_job *job, size_t tile, sum total) {
    (void)total;
    hd_barrier();
    return job->starts ? ((const sum *)job->starts)[tile] : 0;
}
#endif

enum { SCAN_ROWS = SCAN_TILE / ROW };

// Gives the pack's sum.
INLINE sum scan_pack(sum *values, bool is_exclusive) {
    sum before = 0;
    UNROLLED for (unsigned i = 0; i < PACK; i++) {
        sum after = before + values[i];
        values[i] = is_exclusive ? before : after;
        before = after;
    }
    return before;
}

// Replaces each pack's sum by the sum before it. The group's last item gets the sum of all.
INLINE sum scan_sums_of_packs(sum *of_packs) {
    sum *own = of_packs + hd_local_id(0) * SCAN_ROWS, within[SCAN_ROWS], total = 0;
    UNROLLED for (unsigned i = 0; i < SCAN_ROWS; i++) within[i] = total, total += own[i];
    sum before = (sum)hd_group_exclusive_sum(total);
    UNROLLED for (unsigned i = 0; i < SCAN_ROWS; i++) own[i] = before + within[i];
    return before + total;
}

INLINE void scan_tile(scan_job job) {
    HD_LOCAL _Alignas(PACK_BYTES) sum of_packs[SCAN_ROWS * GROUP];
    size_t tile = own_tile(&job), first = tile * SCAN_TILE;
    unsigned count = items_from(first, job.count, SCAN_TILE);
    sum values[SCAN_ROWS][PACK], *own = of_packs + hd_local_id(0);

    load_rows(values, SCAN_ROWS, (const item *)job.in + first, count);
    prefetch_tile(job.in, job.count * sizeof(item), (tile + job.tiles_ahead) * SCAN_TILE * sizeof(item),
                  SCAN_TILE * sizeof(item), GROUP);
    UNROLLED for (size_t row = 0; row < SCAN_ROWS; row++) own[row * GROUP] = scan_pack(values[row], job.is_exclusive);
    hd_barrier();
    sum start = meet_at_start(&job, tile, scan_sums_of_packs(of_packs));
    UNROLLED for (size_t row = 0; row < SCAN_ROWS; row++) {
        sum before = start + own[row * GROUP];
        UNROLLED for (unsigned i = 0; i < PACK; i++) values[row][i] += before;
    }
    store_rows(values, SCAN_ROWS, (item *)job.out + first, count);
}
