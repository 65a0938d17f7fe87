// On the CPU, one item sums a tile or a segment.
#pragma once

#include "../spans.h"
#include "vectors.h"

INLINE sum share_of_run(value_array values, size_t first, unsigned count) { return sum_run(values, first, count); }

INLINE void sum_tile(tile_sums_job job) {
    size_t tile = hd_global_id(0);
    bool is_wanted = !job.is_wanted || job.is_wanted[tile];
    ((sum *)job.sums)[tile] = is_wanted ? sum_run((value_array){job.in, .are_items = true}, tile * TILE, TILE) : 0;
}

INLINE void sum_segments(segments_job job) {
    size_t segment = hd_global_id(0);
    if (!*job.has_bad_offsets) ((item *)job.out)[segment] = (item)share_of_span(&job, span_of(job.offsets, segment));
}
