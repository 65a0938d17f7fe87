// Copies a segment of the item into the entry point. Each of the item's values has a cell there, a stack slot that
// holds it for the group, or for the item at hand. LLVM turns those into registers.
#pragma once

#include "compiler/passes/accesses.h"
#include "compiler/targets/cpu/groups/storage.h"

// A loop of so many items becomes straight vector code, with no remainder.
enum { STRIP_ITEMS = 16 };

typedef struct {
    const segmentation *all;
    bool has_whole_strips; // the width of the group is a multiple of STRIP_ITEMS
    storage storage;
    LLVMValueRef entry, block, local_memory, group_id[3], local_size[3];
    value_map cells;
    item_analysis *strides;

    // Cells: whether an item has stopped, and the least and the greatest of the items' votes at a branch.
    LLVMValueRef has_stopped, least_vote, greatest_vote;
} group_builder;

LLVMValueRef add_cell(const group_builder *group, LLVMTypeRef type);
LLVMValueRef read_cell(LLVMValueRef cell);

// The entry point's counterpart of a constant or a uniform value.
LLVMValueRef uniform_value(group_builder *group, LLVMValueRef original);

// Builds the segment's uniform instructions, and then its loops over the items. True if an item may stop in them.
bool build_segment(group_builder *group, const segment *part);

// Sets the uniform phis of a head.
void enter_head(group_builder *group, const node *from, const node *head);

// Whether the vectoriser may be told that the segment's items are independent.
bool is_parallel(group_builder *group, const segment *part);

// A function that does what an atomic on local memory does, with plain accesses. It takes the atomic's operands.
LLVMValueRef build_plain_twin(LLVMValueRef atomic);
