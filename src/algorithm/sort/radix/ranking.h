// How a group ranks a tile's digits. It is cut into teams, each of which takes a run of the tile. A team is a
// sub-group, where the device has those.
#pragma once

#include "radix.h"

#if HD_ARCH_NVIDIA_GPU >= 80
#define SWEEP_GROUP LARGE_SWEEP_GROUP
#else
#define SWEEP_GROUP SMALL_SWEEP_GROUP
#endif

#if HD_ARCH_NVIDIA_GPU
enum { IS_SWEEP = true, GROUP = SWEEP_GROUP };
#else
enum { IS_SWEEP = false, GROUP = CHUNK_GROUP };
#endif

#if HD_ARCH_AMD_GPU && HD_ARCH_AMD_GPU < 0x1000
typedef uint64_t lane_set;
#else
typedef uint32_t lane_set;
#endif

enum { LANES = 8 * sizeof(lane_set), TEAMS = GROUP / LANES };

INLINE unsigned item(void) { return (unsigned)hd_local_id(0); }
INLINE unsigned lane(void) { return item() % LANES; }
INLINE unsigned team(void) { return item() / LANES; }

#if HD_ARCH_SPIRV

INLINE void team_barrier(void) { hd_barrier(); }

INLINE lane_set lanes_with(unsigned digit) {
    HD_LOCAL lane_set sets[TEAMS][DIGITS];
    lane_set *set = &sets[team()][digit];
    __atomic_store_n(set, 0, __ATOMIC_RELAXED);
    hd_barrier();
    hd_atomic_or(set, (lane_set)1 << lane());
    hd_barrier();
    return *set;
}

INLINE unsigned sum_of_lower_digits(unsigned count) { return hd_group_exclusive_sum(count); }

#else

INLINE void team_barrier(void) { hd_subgroup_barrier(); }

// NVIDIA's own instruction for this takes a turn for each distinct digit.
INLINE lane_set lanes_with(unsigned digit) {
    lane_set lanes = ~(lane_set)0;
#if HD_ARCH_NVIDIA_GPU >= 80
    // About half the instructions that the loop below becomes.
#define AGREE(to, bit)                                                                                            \
    "and.b32 " to ", %1, " #bit "; setp.ne.u32 p, " to ", 0; vote.sync.ballot.b32 " to ", p, -1; @!p not.b32 " to \
    ", " to ";"
#define KEEP(low, high) AGREE("a", low) AGREE("b", high) "lop3.b32 %0, %0, a, b, 0x80;"
    __asm__ volatile("{ .reg .pred p; .reg .b32 a, b;" KEEP(1, 2) KEEP(4, 8) KEEP(16, 32) KEEP(64, 128) "}"
                     : "+r"(lanes)
                     : "r"(digit));
#else
#pragma unroll
    for (unsigned bit = 1; bit < DIGITS; bit *= 2)
        lanes &= (lane_set)hd_subgroup_ballot(digit & bit) ^ (digit & bit ? 0 : ~(lane_set)0);
#endif
    return lanes;
}

// Holds a barrier. Another must come before the next call.
INLINE unsigned sum_of_lower_digits(unsigned count) {
    HD_LOCAL unsigned team_sums[TEAMS];
    unsigned sum = count;
#pragma unroll
    for (unsigned step = 1; step < LANES; step *= 2) {
        unsigned lower = hd_subgroup_shuffle(sum, lane() - step);
        if (lane() >= step) sum += lower;
    }
    if (lane() == LANES - 1) team_sums[team()] = sum;
    hd_barrier();
#pragma unroll
    for (unsigned other = 0; other < DIGITS / LANES - 1; other++) sum += other < team() ? team_sums[other] : 0;
    return sum - count;
}

#endif

// Gives the team's keys of one digit the next places for it, in the order of their lanes.
INLINE unsigned take_place(unsigned next_places[DIGITS], unsigned digit) {
    lane_set same = lanes_with(digit), own = (lane_set)1 << lane();
    unsigned place = next_places[digit] + (unsigned)__builtin_popcountg(same & (own - 1));
    team_barrier();
    if (!(same & ~(own | (own - 1)))) next_places[digit] = place + 1;
    team_barrier();
    return place;
}
