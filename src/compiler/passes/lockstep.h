// Runs several items of a row together, one instruction at a time for all of them.
//
// Each item's own order is kept, so nothing need be known about aliasing, while the loads of different items stand
// side by side: they overlap in flight, and where they are adjacent and aligned they become one vector access.
#pragma once

#include "compiler/passes/accesses.h"

// Accesses at constant distances from an address that advances evenly along the row.
typedef struct {
    LLVMValueRef base;
    progression of_base;
    int64_t aligned_offset; // the distance whose alignment counts
    unsigned access_count;
    bool has_store;
} stream;

typedef struct {
    item_analysis *analysis;
    value_list steps;   // the item's one path. A conditional branch among them is a guard, whose other way returns
    bool has_rare_exit; // or is all but never taken, as to a failed assertion. Then `analysis` is of the path alone
    LIST(stream) streams;
    bool has_unaligned_stream; // some access advances evenly, but not in a way that can be checked beforehand
} lockstep_plan;

// NULL unless the item is straight code, after any guards that return early.
lockstep_plan *plan_lockstep(item_analysis *analysis);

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
