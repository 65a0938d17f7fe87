// A group sums a tile, or some segments: each short one by a team of its items, and then each long one by all of them.
#pragma once

#include "../spans.h"
#include "packs.h"

INLINE void sum_tile(tile_sums_job job) {
    enum { ROWS = TILE / ROW };
    size_t tile = hd_group_id(0);
    sum total = 0;
    if (!job.is_wanted || job.is_wanted[tile]) {
        sum values[ROWS][PACK];
        load_rows(values, ROWS, (const item *)job.in + tile * TILE, TILE);
        UNROLLED for (unsigned row = 0; row < ROWS; row++) UNROLLED for (unsigned i = 0; i < PACK; i++) total +=
            values[row][i];
        total = (sum)hd_group_sum(total);
    }
    if (hd_local_id(0) == 0) ((sum *)job.sums)[tile] = total;
}

// Four loads are under way at a time.
INLINE sum share_of_member(value_array values, size_t first, unsigned count, unsigned member, unsigned team) {
    sum parts[4] = {0};
#pragma nounroll
    for (unsigned i = member; i < count; i += 4 * team)
        UNROLLED for (unsigned k = 0; k < 4; k++) parts[k] +=
            i + k * team < count ? value_at(values, first + (i + k * team)) : 0;
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

INLINE sum share_of_run(value_array values, size_t first, unsigned count) {
    return share_of_member(values, first, count, (unsigned)hd_local_id(0), GROUP);
}

INLINE void sum_segments(segments_job job) {
    HD_LOCAL sum shares[GROUP];
    HD_LOCAL unsigned long_teams[GROUP], long_count;
    unsigned index = (unsigned)hd_local_id(0), team_bits = (unsigned)__builtin_ctz(job.team);
    unsigned own_team = index >> team_bits, member = index & (job.team - 1);
    size_t first = hd_group_id(0) * (GROUP >> team_bits);
    item *out = (item *)job.out + first;

    bool has_segment = first + own_team < job.offsets.segments;
    span own = has_segment ? span_of(job.offsets, first + own_team) : (span){0, 0};
    has_segment &= !*job.has_bad_offsets;
    bool is_short = job.team <= MOST_TEAM && own.end - own.begin < (size_t)job.team * TEAM_SHARE;
    unsigned count = has_segment && is_short ? (unsigned)(own.end - own.begin) : 0;
    shares[index] = share_of_member((value_array){job.in, .are_items = true}, own.begin, count, member, job.team);
    if (index == 0) long_count = 0;
    hd_barrier();

    if (has_segment && member == 0 && is_short) {
        sum total = 0;
        for (unsigned i = 0; i < job.team; i++) total += shares[index + i];
        out[own_team] = (item)total;
    } else if (has_segment && member == 0) {
        long_teams[hd_atomic_add(&long_count, 1)] = own_team;
    }
    hd_barrier();

    for (unsigned i = 0; i < long_count; i++) {
        sum total = (sum)hd_group_sum(share_of_span(&job, span_of(job.offsets, first + long_teams[i])));
        if (index == 0) out[long_teams[i]] = (item)total;
    }
}
