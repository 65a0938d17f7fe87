#include "compiler/targets/gpu/lanes.h"

#include <stdlib.h>

enum { MOST_LOCKSTEP_COST = 384 }; // more would cost registers, and so threads in flight

// In a pack, each of these would have a warp write a few bytes to many sectors. Scattered loads do no such harm,
// since the cache serves the neighbours.
static bool scatters_stores(const lockstep_plan *plan) {
    bool has_partial_store = false;
    FOR_EACH (access, plan->analysis->accesses) {
        if (access->is_store && !stream_of(plan, access)) return true;
        if (!access->is_store && has_partial_store) return true; // it keeps the stores around it from merging
        has_partial_store |= access->is_store && !is_contiguous(access);
    }
    return false;
}

bool can_pack(const lockstep_plan *plan) {
    return !plan->has_masks && !plan->has_unaligned_stream && !scatters_stores(plan);
}

// Their loads must overlap or be shared. Rows of their own would only push each other out of the cache.
static bool loops_gain(const lockstep_plan *plan) {
    access_counts counts = count_accesses_in_loops(plan);
    return !counts.others && (counts.adjacent || counts.shared);
}

unsigned choose_lanes(const lockstep_plan *plan) {
    if (!plan || (plan->has_loops && !loops_gain(plan))) return 0;
    int64_t widest = 0;
    FOR_EACH (access, plan->analysis->accesses) {
        int64_t stride = access->of_base.is_linear ? llabs(access->of_base.stride) : (int64_t)access->bytes;
        if (stride > widest) widest = stride;
    }
    if (!widest) return 0;
    unsigned lanes = GPU_VECTOR_BYTES;
    while (lanes > 1 && (lanes * widest > GPU_VECTOR_BYTES || lanes * plan->analysis->cost > MOST_LOCKSTEP_COST))
        lanes /= 2;
    if (lanes > 1) return lanes;

    // One item alone gains if its fields can be merged.
    FOR_EACH (each, plan->streams)
        if (each->access_count > 1 && each->of_base.stride % 8 == 0 && each->of_base.stride >= GPU_VECTOR_BYTES)
            return can_pack(plan) && plan->analysis->cost <= MOST_LOCKSTEP_COST;
    return 0;
}
