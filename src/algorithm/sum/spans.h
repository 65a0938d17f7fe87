// A segment's sum is that of its ends and of the sums of the whole tiles between them, which are summed in the same
// way.
#pragma once

#include "algorithm/words.h"
#include "values.h"

typedef struct {
    size_t begin, end;
} span;

INLINE span span_of(segment_offsets offsets, size_t segment) {
    return (span){hd_word_at(offsets.items, offsets.bytes, segment),
                  hd_word_at(offsets.items, offsets.bytes, segment + 1)};
}

// The calling item's share of the sum of fewer than two tiles. Each kind of device defines it.
INLINE sum share_of_run(value_array values, size_t first, unsigned count);

INLINE sum share_of_span(const segments_job *job, span left) {
    value_array values = {job->in, .are_items = true};
    const sum *above = job->sums;
    sum total = 0;
    for (size_t count = job->count;; count /= TILE, above += count) {
        span tiles = {hd_divide_up(left.begin, TILE), left.end / TILE};
        bool has_tiles = tiles.begin < tiles.end;
        total += share_of_run(values, left.begin, (unsigned)((has_tiles ? tiles.begin * TILE : left.end) - left.begin));
        if (!has_tiles) return total;
        total += share_of_run(values, tiles.end * TILE, left.end % TILE);
        left = tiles;
        values = (value_array){above, .are_items = false};
    }
}
