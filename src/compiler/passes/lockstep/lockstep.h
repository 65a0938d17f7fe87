// Runs several items of a row together, one instruction at a time for all of them.
//
// Each item's own order is kept, so nothing need be known about aliasing, while the loads of different items stand
// side by side: they overlap in flight, and where they are adjacent and aligned they become one vector access.
#pragma once

#include "compiler/passes/lockstep/stages.h"

// Accesses at constant distances from an address that advances evenly along the row.
typedef struct {
    LLVMValueRef base;
    progression of_base;
    int64_t aligned_offset; // the distance whose alignment counts
    unsigned access_count;
    bool has_store;
} stream;

typedef struct {
    item_analysis *analysis; // of the stages alone: what items do once their pack has given up is no obstacle
    stage_list stages;
    bool is_straight; // it has no branches but guards
    bool has_rare_exit, has_masks, has_loops;
    LIST(stream) streams;
    bool has_unaligned_stream; // some access advances evenly, but not in a way that can be checked beforehand
} lockstep_plan;

// NULL unless the lanes go round each loop together, and the item's only effects are plain stores. With reductions it
// must also be straight.
lockstep_plan *plan_lockstep(const kernel *of);

const memory_access *access_made_by(const lockstep_plan *plan, LLVMValueRef instruction); // or NULL

// In a loop, those that are the same for all lanes, and those at adjacent elements.
typedef struct {
    unsigned shared, adjacent, others;
} access_counts;
access_counts count_accesses_in_loops(const lockstep_plan *plan);

// Whether its loops would be vector code throughout, if a pack computed in vectors.
bool loops_in_vectors(const lockstep_plan *plan);

// Whether the stride is sure, once those of some pure values are. Adds them to the list.
bool can_confirm_stride(item_analysis *analysis, LLVMValueRef value, value_list *to_test);

stream *stream_of(const lockstep_plan *plan, const memory_access *access);

typedef struct {
    unsigned lanes;
    unsigned alignment; // of a full vector access
    bool aligns_loads;
    bool computes_in_vectors;
    bool bypasses_cache; // in stores, all of which must be contiguous
} packing;

// The functions that these build are inlined. Those that give an i1 did nothing if it is false, and the caller must
// then run those items one by one. Where the item has reductions, they also take room for each lane's record.

// i64 (block, y, z): how many items of the row come before the first that starts aligned packs; -1 if none does.
LLVMValueRef build_lead_finder(const lockstep_plan *plan, packing how);

// i1 (block, x, y, z): the items from x on. x must be the row's lead plus a multiple of the lanes.
LLVMValueRef build_packed(const lockstep_plan *plan, packing how);

// i1 (block, x, y, z, step): the items x, x + step, ..., whatever their alignment.
LLVMValueRef build_spread(const lockstep_plan *plan, unsigned lanes);
