// Which of an item's values and branches are the same for its whole group, if the items run in step.
#pragma once

#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"

typedef struct node node;
typedef LIST(node *) node_list;

// A block.
struct node {
    LLVMBasicBlockRef block;
    LLVMValueRef branch;
    node_list successors;
    LLVMValueRef barrier; // that it ends in, or NULL
    node *join;           // the first that all ways from here to the return pass; NULL at the return, or with no way

    bool diverges; // each item takes its own way at the branch
    bool is_voted; // the items work the branch out one by one, but must agree, since barriers depend on it
    bool is_apart; // some items may be here without the others
    bool is_join;  // of a branch that diverges

    bool can_return;
    unsigned number; // in reverse postorder
};

typedef struct {
    const kernel *of;
    node_list nodes; // in reverse postorder
    value_map node_of_block, varying;

    // An item may wait for another to release a lock, so it must run on until it meets a barrier.
    bool items_may_wait;
} uniformity;

// Each barrier must end its block, and one block may return. `funnel_branch` is NULL or the one of funnel_barriers.
// Gives NULL where some barrier is in a place that items do not reach in step; never after funnel_barriers.
uniformity *analyze_uniformity(const kernel *of, LLVMValueRef funnel_branch);

node *node_of(const uniformity *known, LLVMBasicBlockRef block);
bool is_varying(const uniformity *known, LLVMValueRef value);

// The two branches that gather_loop adds. At the second, the whole group takes the first way if any item would.
#define ROUND_BRANCH "heddle.round"
#define TALLY_BRANCH "heddle.tally"
void mark_branch(LLVMValueRef branch, const char *mark);
bool has_mark(LLVMValueRef branch, const char *mark);

// Its other ways never return.
bool has_one_live_way(const node *branch);

// The nodes that can be reached from `from`, itself included, without passing `end`, which is left out.
node_list nodes_from(node *from, const node *end);

// The whole group takes one of its ways.
bool branches_as_group(const node *at);

// The first barrier that an item may meet after the branch and before its join, or NULL.
LLVMValueRef barrier_under(const node *branch);

// For progression_of.
item_analysis *analyze_strides(const uniformity *known);

// Whether it has no effect, and reads no memory.
bool only_computes_value(LLVMValueRef instruction);
