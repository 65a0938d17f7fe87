#include "compiler/targets/cpu/groups/uniformity.h"

#include "compiler/markers.h"
#include "compiler/targets/cpu/groups/memory.h"

node *node_of(const uniformity *known, LLVMBasicBlockRef block) {
    return map_get(&known->node_of_block, LLVMBasicBlockAsValue(block));
}

bool is_varying(const uniformity *known, LLVMValueRef value) { return map_get(&known->varying, value); }

bool branches_as_group(const node *at) { return !at->is_apart && at->successors.count > 1 && !at->diverges; }

void mark_branch(LLVMValueRef branch, const char *mark) {
    set_metadata(branch, mark, LLVMMDNodeInContext2(ir.context, NULL, 0));
}
bool has_mark(LLVMValueRef branch, const char *mark) { return metadata_of(branch, mark); }

static node *visit(uniformity *known, LLVMBasicBlockRef block, node_list *postorder) {
    node *made = node_of(known, block);
    if (made) return made;
    made = NEW_ARRAY(node, 1);
    *made = (node){.block = block, .branch = LLVMGetBasicBlockTerminator(block)};
    map_put(&known->node_of_block, LLVMBasicBlockAsValue(block), made);
    made->is_voted = has_mark(made->branch, TALLY_BRANCH);
    LLVMValueRef last = LLVMGetPreviousInstruction(made->branch);
    if (last && is_call_of(last, BARRIER_FUNCTION)) made->barrier = last;
    block_list successors = successors_of(block);
    FOR_EACH (each, successors) {
        node *successor = visit(known, *each, postorder);
        APPEND(made->successors, successor);
    }
    APPEND(*postorder, made);
    return made;
}

// From the return.
static unsigned depth_of(const node *at) {
    unsigned depth = 0;
    for (; at->join; at = at->join) depth++;
    return depth;
}

static node *common_join(node *a, node *b) {
    for (unsigned of_a = depth_of(a), of_b = depth_of(b); a != b;) {
        if (of_a >= of_b)
            a = a->join, of_a--;
        else
            b = b->join, of_b--;
    }
    return a;
}

// Ways that never return are left out: an item that takes one ends its group.
static void find_joins(node_list postorder) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (each, postorder) {
            node *at = *each, *join = NULL;
            FOR_EACH (next, at->successors)
                if ((*next)->can_return) join = join ? common_join(join, *next) : *next;
            bool can_return = join || LLVMIsAReturnInst(at->branch);
            has_changed |= join != at->join || can_return != at->can_return;
            at->join = join, at->can_return = can_return;
        }
    }
}

typedef struct {
    node_list nodes;
    value_map listed;
} node_set;

static bool is_in(const node_set *set, const node *at) { return map_get(&set->listed, at->branch); }

// Adds what can be reached from there. It takes in `end`, and barriers if told to stop at them, but goes no further.
static void reach(node_set *set, node *from, const node *end, bool stops_at_barriers) {
    if (is_in(set, from)) return;
    map_put(&set->listed, from->branch, from);
    APPEND(set->nodes, from);
    if (from == end || (stops_at_barriers && from->barrier)) return;
    FOR_EACH (next, from->successors) reach(set, *next, end, stops_at_barriers);
}

static node_list all_but(const node_set *set, const node *left_out) {
    node_list rest = {0};
    FOR_EACH (each, set->nodes)
        if (*each != left_out) APPEND(rest, *each);
    return rest;
}

node_list nodes_from(node *from, const node *end) {
    node_set set = {0};
    reach(&set, from, end, false);
    return all_but(&set, end);
}

static node_list region_under(const node *branch) {
    node_set set = {0};
    FOR_EACH (next, branch->successors) reach(&set, *next, branch->join, false);
    return all_but(&set, branch->join);
}

LLVMValueRef barrier_under(const node *branch) {
    node_list region = region_under(branch);
    FOR_EACH (each, region)
        if ((*each)->barrier) return (*each)->barrier;
    return NULL;
}

// If its two ways cannot lead to the same next barrier, only a faulty kernel has items that disagree.
static bool must_be_agreed(const node *branch) {
    node_set ways[2] = {0};
    for (int i = 0; i < 2; i++) reach(&ways[i], branch->successors.items[i], branch->join, true);
    FOR_EACH (each, ways[0].nodes)
        if ((*each)->can_return && is_in(&ways[1], *each)) return false;
    return true;
}

// An intrinsic's `memory` attribute is 0 when it touches none.
bool only_computes_value(LLVMValueRef instruction) {
    if (LLVMIsACallInst(instruction)) {
        LLVMValueRef callee = callee_of(instruction);
        LLVMAttributeRef effects = callee ? find_attribute(callee, LLVMAttributeFunctionIndex, "memory") : NULL;
        return effects && !LLVMGetEnumAttributeValue(effects) &&
               find_attribute(callee, LLVMAttributeFunctionIndex, "willreturn");
    }
    return !LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction) && !LLVMIsAtomic(instruction) &&
           !LLVMIsAAllocaInst(instruction) && !LLVMIsAPHINode(instruction) && !LLVMIsATerminatorInst(instruction);
}

static bool has_varying_operand(const uniformity *known, LLVMValueRef instruction) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_varying(known, LLVMGetOperand(instruction, (unsigned)i))) return true;
    return false;
}

static bool must_vary(const uniformity *known, const node *at, LLVMValueRef instruction) {
    if (at->is_apart || has_varying_operand(known, instruction)) return true;
    if (LLVMIsAPHINode(instruction)) return at->is_join;
    if (is_plain_load(instruction))
        return known->items_may_wait && memory_of(LLVMGetOperand(instruction, 0)).kind != CONSTANT_MEMORY;
    return !only_computes_value(instruction);
}

static void diverge(node *branch) {
    branch->diverges = branch->join->is_join = true;
    node_list region = region_under(branch);
    FOR_EACH (each, region) (*each)->is_apart = true;
}

bool has_one_live_way(const node *branch) {
    unsigned live = 0;
    FOR_EACH (next, branch->successors) live += (*next)->can_return;
    return live == 1;
}

// A way that ends the group is best left inside the loop over the items, since it hardly ever counts.
static bool classify_branch(const uniformity *known, node *at, LLVMValueRef funnel_branch) {
    if (at->successors.count < 2 || !at->can_return || at->diverges || at->is_voted) return false;
    bool varies = has_varying_operand(known, at->branch);
    if (!varies && !has_one_live_way(at) && !(known->items_may_wait && !barrier_under(at))) return false;
    if (at->branch == funnel_branch || (!has_one_live_way(at) && barrier_under(at) && must_be_agreed(at)))
        at->is_voted = true;
    else
        diverge(at);
    return true;
}

static bool may_be_waited_on(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction)) return !is_plain_load(instruction);
    return (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
            (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
             !only_computes_value(instruction))) &&
           LLVMGetFirstUse(instruction);
}

static bool loops_apart(node *at) {
    node_set set = {0};
    node *end = at;
    while (end && end->is_apart) end = end->join;
    FOR_EACH (next, at->successors) reach(&set, *next, end, false);
    return at->can_return && is_in(&set, at);
}

static bool spread(uniformity *known, node *at) {
    bool has_changed = false;
    FOR_EACH_IN_BLOCK (each, at->block) {
        if (at->is_apart && !known->items_may_wait && may_be_waited_on(each) && loops_apart(at))
            has_changed = known->items_may_wait = true;
        if (each == at->branch || is_varying(known, each) || !must_vary(known, at, each)) continue;
        map_put(&known->varying, each, each);
        has_changed = true;
    }
    return has_changed;
}

uniformity *analyze_uniformity(const kernel *of, LLVMValueRef funnel_branch) {
    uniformity *known = NEW_ARRAY(uniformity, 1);
    known->of = of;
    node_list postorder = {0};
    visit(known, LLVMGetEntryBasicBlock(of->item), &postorder);
    find_joins(postorder);
    for (size_t i = postorder.count; i-- > 0;) {
        node *at = postorder.items[i];
        at->number = (unsigned)known->nodes.count;
        at->is_apart = !at->can_return;
        APPEND(known->nodes, at);
    }
    for (unsigned d = 0; d < 3; d++) map_put(&known->varying, LLVMGetParam(of->item, ITEM_X + d), known);

    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (each, known->nodes) {
            has_changed |= spread(known, *each);
            has_changed |= classify_branch(known, *each, funnel_branch);
        }
    }
    FOR_EACH (each, known->nodes)
        if ((*each)->barrier && (*each)->is_apart) return NULL;
    return known;
}

item_analysis *analyze_strides(const uniformity *known) {
    static progression same_for_all = {.is_linear = true};
    item_analysis *analysis = NEW_ARRAY(item_analysis, 1);
    analysis->of = known->of;
    FOR_EACH_INSTRUCTION (each, known->of->item)
        if (!is_varying(known, each)) map_put(&analysis->known, each, &same_for_all);
    return analysis;
}
