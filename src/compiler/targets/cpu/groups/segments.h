// Cuts an item into segments, each of which becomes a loop over the group's items. One ends at a barrier, and also at
// each uniform branch: so a uniform loop runs once for the group, around loops over the items that can be vectorised.
#pragma once

#include "compiler/targets/cpu/groups/guards.h"

typedef struct {
    node *head;
    node_list spine; // the nodes that all items pass, in order
    node_list nodes; // those, and the ones that are apart
    node_list exits; // heads. With several, the spine ends in the group's branch; with none, the group is done
    guard guard;
    value_list live; // the varying values that it starts with
} segment;

typedef struct {
    uniformity *known;
    LIST(segment) segments; // the first is where the item starts
    value_map segment_of_head;
    LLVMValueRef funnel_branch; // NULL, unless the barriers had to become one
    strings funnel_places;
} segmentation;

// Changes the item's blocks, and not its meaning.
segmentation cut_into_segments(const kernel *of);

// NULL unless one starts there.
segment *segment_at(const segmentation *all, const node *head);

// The next that all items reach, after a node whose branch is not the group's.
node *next_in_spine(const node *at);

// Sets each segment's `live`.
void find_live_values(segmentation *all);

// Whether a varying value follows from indices and uniform values in a few steps, and so need not be kept.
bool is_cheap(const uniformity *known, LLVMValueRef value);

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block);
