// What the files that build lockstep code share.
#pragma once

#include "compiler/passes/lockstep/lockstep.h"
#include "compiler/passes/lockstep/widen.h"

typedef struct {
    const lockstep_plan *plan;
    packing how;
    pack_values values;
    LLVMValueRef *stream_starts; // lane 0's aligned addresses; NULL unless packed
    LLVMBasicBlockRef give_up;
} pack;

// steps.c

// What is known of the alignment of a pack's part of the stream.
unsigned pack_alignment(const stream *along, packing how);

// An instruction that is no phi and no terminator, for the lanes in which `mask` is true. That is one of the pack's
// values, and true in some lane; or NULL, for all.
void copy_step(pack *into, LLVMValueRef step, LLVMValueRef mask);

// flow.c

// The whole item, up to the return of true.
void copy_stages(pack *into);
