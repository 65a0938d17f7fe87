// What the targets share in lowering the item of a kernel that uses groups.
#pragma once

#include "compiler/ir/flow.h"
#include "compiler/passes/passes.h"

// Keeps each barrier's place in the source, for when debug information is gone.
void note_barrier_places(LLVMModuleRef module);
const char *place_of_barrier(LLVMValueRef barrier);

// Puts the size in, and drops the code that is for other sizes. With 1, nothing of sub-groups remains.
void fix_subgroup_size(const kernel *of, unsigned size);

// Replaces each call of a marker with what `build` makes in its place, which is NULL for no value.
void replace_marker(const kernel *of, const char *name, LLVMValueRef (*build)(LLVMValueRef call, const void *context),
                    const void *context);

// Of a call that does not return.
void return_instead(LLVMValueRef call);

// Leaves one barrier, where items meet wherever they came from, also to return.
typedef struct {
    LLVMValueRef barrier;
    LLVMValueRef onward; // the switch that follows it. Its default returns
    strings places;      // of the barriers that its cases stand for
} funnel;
funnel funnel_barriers(LLVMValueRef item);

// Gives a stop its meaning: the item returns, and the others do at their next barrier. Where an item cannot return
// while the others go on to a barrier, `needs_all_items` has the group leave as one.
void stop_together(const kernel *of, bool needs_all_items);
