// The way of a pack's lanes through an item's blocks.
#pragma once

#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"

typedef enum {
    TOGETHER, // all lanes take the same way, if there is any
    GUARDED,  // the other way returns or is all but never taken. If a lane would take it, the pack gives up
    MASKED,   // each block up to the join runs for the lanes that reach it
} parting;

// A block that all lanes run.
typedef struct {
    LLVMBasicBlockRef block;
    parting at_branch;
    LLVMBasicBlockRef next; // past a guard, or the join
    block_list masked;      // each after its predecessors
    bool is_in_loop;
} stage;
typedef LIST(stage) stage_list;

// Each after those that lead to it, but for the ways round loops. There are none if lanes could part in or at a loop.
// `*along` gets the progressions that hold while the lanes run in step: a loop's counter is then the same for all.
stage_list find_stages(const kernel *of, item_analysis **along);

block_list blocks_of(const stage *at); // its own, and then the masked ones
