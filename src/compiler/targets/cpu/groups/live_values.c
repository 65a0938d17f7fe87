// Which varying values cross from one segment to another.
#include "compiler/targets/cpu/groups/segments.h"

// Generous for addresses: one that is read back from an array no longer shows that the items' elements are adjacent.
enum { MOST_CHEAP_COST = 40, REAL_COST = 10, DIVISION_COST = 20 };

static unsigned cost_of(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode >= LLVMUDiv && opcode <= LLVMFRem)
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ? 4 : DIVISION_COST;
    if (opcode == LLVMCall && !calls_intrinsic(instruction, "umin.* umax.* smin.* smax.* abs.*"))
        return MOST_CHEAP_COST + 1;
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind || is_pointer(LLVMTypeOf(instruction))
               ? 1
               : REAL_COST;
}

static bool fits(const uniformity *known, LLVMValueRef value, unsigned *cost) {
    if (!is_varying(known, value) || LLVMIsAArgument(value) || LLVMIsAAllocaInst(value)) return true;
    if (!only_computes_value(value)) return false;
    *cost += cost_of(value);
    if (*cost > MOST_CHEAP_COST) return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!fits(known, LLVMGetOperand(value, (unsigned)i), cost)) return false;
    return true;
}

bool is_cheap(const uniformity *known, LLVMValueRef value) { return fits(known, value, &(unsigned){0}); }

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef block) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != block) i++;
    return LLVMGetIncomingValue(phi, i);
}

typedef struct {
    segmentation *all;
    node_list *predecessors; // by number
    LLVMValueRef *marks;     // the value that was last found live at each node's start
} liveness;

// A phi is live from the start of its own block.
static void mark_live(liveness *state, LLVMValueRef value, node *at) {
    bool is_home = LLVMGetInstructionParent(value) == at->block;
    if (state->marks[at->number] == value || (is_home && !LLVMIsAPHINode(value))) return;
    state->marks[at->number] = value;
    segment *started = segment_at(state->all, at);
    if (started) APPEND(started->live, value);
    if (!is_home)
        FOR_EACH (each, state->predecessors[at->number]) mark_live(state, value, *each);
}

static void mark_uses(liveness *state, LLVMValueRef value) {
    const uniformity *known = state->all->known;
    value_list users = users_of(value);
    FOR_EACH (user, users) {
        if (!LLVMIsAPHINode(*user)) mark_live(state, value, node_of(known, LLVMGetInstructionParent(*user)));
        for (unsigned i = 0; LLVMIsAPHINode(*user) && i < LLVMCountIncoming(*user); i++)
            if (LLVMGetIncomingValue(*user, i) == value)
                mark_live(state, value, node_of(known, LLVMGetIncomingBlock(*user, i)));
    }
}

void find_live_values(segmentation *all) {
    node_list nodes = all->known->nodes;
    liveness state = {all, NEW_ARRAY(node_list, nodes.count), NEW_ARRAY(LLVMValueRef, nodes.count)};
    FOR_EACH (at, nodes)
        FOR_EACH (next, (*at)->successors) APPEND(state.predecessors[(*next)->number], *at);
    FOR_EACH (at, nodes)
        FOR_EACH_IN_BLOCK (each, (*at)->block)
            if (is_varying(all->known, each)) mark_uses(&state, each);
}
