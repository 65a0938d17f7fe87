#include "compiler/passes/lockstep/stages.h"

#include "compiler/ir/edges.h"
#include "compiler/ir/rare_paths.h"

static bool is_marked(const value_map *marks, LLVMBasicBlockRef block) {
    return map_get(marks, LLVMBasicBlockAsValue(block));
}

// False if it was marked before.
static bool mark(value_map *marks, LLVMBasicBlockRef block) {
    if (is_marked(marks, block)) return false;
    map_put(marks, LLVMBasicBlockAsValue(block), block);
    return true;
}

static block_list usual_successors(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef usual = usual_successor(LLVMGetBasicBlockTerminator(block));
    if (!usual) return successors_of(block);
    block_list one = {0};
    APPEND(one, usual);
    return one;
}

static void mark_what_follows(value_map *marks, LLVMBasicBlockRef block, block_list *postorder) {
    block_list next = usual_successors(block);
    FOR_EACH (each, next)
        if (mark(marks, *each)) mark_what_follows(marks, *each, postorder);
    if (postorder) APPEND(*postorder, block);
}

static bool is_in_loop(LLVMBasicBlockRef block) {
    value_map later = {0};
    mark_what_follows(&later, block, NULL);
    return is_marked(&later, block);
}

typedef struct {
    block_list postorder;
    value_map after_store; // blocks at whose end the item may have stored
    value_map irregular;   // phis that were found to be
    bool has_loops;

    // Of one attempt.
    item_analysis *along;
    value_map entered, mixed; // the second has the blocks whose lanes come by different ways
    stage_list stages;        // in postorder
} search;

// Neighbouring items agree on such a test, except at a boundary. On a test of data they might disagree everywhere.
static bool is_boundary_test(item_analysis *analysis, LLVMValueRef condition) {
    if (progression_of(analysis, condition).is_linear) return true;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(condition);
    bool is_logic = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect;
    if (!is_logic && opcode != LLVMICmp) return false;
    for (int i = 0; i < LLVMGetNumOperands(condition); i++) {
        LLVMValueRef operand = LLVMGetOperand(condition, (unsigned)i);
        if (is_logic ? !is_boundary_test(analysis, operand) : !progression_of(analysis, operand).is_linear)
            return false;
    }
    return true;
}

static bool only_returns(LLVMBasicBlockRef block) { return LLVMIsAReturnInst(LLVMGetFirstInstruction(block)); }

// A guard may not follow a store: when the lanes disagree, they start again one by one.
static LLVMBasicBlockRef way_past_guard(const search *in, const stage *at, LLVMValueRef branch) {
    if (is_marked(&in->after_store, at->block)) return NULL;
    if (usual_successor(branch)) return usual_successor(branch);
    if (at->is_in_loop || !is_boundary_test(in->along, LLVMGetCondition(branch))) return NULL;
    if (only_returns(LLVMGetSuccessor(branch, 0))) return LLVMGetSuccessor(branch, 1);
    return only_returns(LLVMGetSuccessor(branch, 1)) ? LLVMGetSuccessor(branch, 0) : NULL;
}

// Takes in blocks that can only be reached from those taken, until all ways that lead out lead to one.
static bool find_join(search *in, stage *at) {
    at->at_branch = MASKED;
    for (block_list ends = {0};;) {
        block_list taken = blocks_of(at), next = successors_of(taken.items[taken.count - 1]);
        FOR_EACH (each, next) {
            if (usual_successor(LLVMGetBasicBlockTerminator(taken.items[taken.count - 1]))) return false;
            if (!is_among(ends, *each)) APPEND(ends, *each);
            mark(&in->mixed, *each);
        }
        if (ends.count == 1) {
            at->next = ends.items[0];
            return true;
        }
        LLVMBasicBlockRef *ready = NULL;
        FOR_EACH (each, ends)
            if (LLVMIsABranchInst(LLVMGetBasicBlockTerminator(*each)) && comes_after(taken, *each)) ready = each;
        if (!ready) return false;
        APPEND(at->masked, *ready);
        *ready = ends.items[--ends.count];
    }
}

static bool add_stages(search *in, LLVMBasicBlockRef block) {
    if (!mark(&in->entered, block)) return true;
    stage at = {block, .is_in_loop = in->has_loops && is_in_loop(block)};
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (!LLVMIsABranchInst(end) && !LLVMIsAReturnInst(end)) return false;
    if (LLVMIsABranchInst(end) && LLVMIsConditional(end)) {
        at.next = way_past_guard(in, &at, end);
        if (at.next)
            at.at_branch = GUARDED;
        else if (usual_successor(end) || (varies(in->along, LLVMGetCondition(end)) && !find_join(in, &at)))
            return false;
    }
    if (at.next && !add_stages(in, at.next)) return false;
    for (unsigned i = 0; !at.next && i < LLVMGetNumSuccessors(end); i++)
        if (!add_stages(in, LLVMGetSuccessor(end, i))) return false;
    APPEND(in->stages, at);
    return true;
}

// Each phi is taken to advance as the value does that it first has.
static void guess_phis(const search *in) {
    value_map earlier = {0};
    for (size_t b = in->postorder.count; b--;) {
        FOR_EACH_PHI (phi, in->postorder.items[b]) {
            unsigned way = 0;
            while (!is_marked(&earlier, LLVMGetIncomingBlock(phi, way))) way++;
            progression *guess = NEW_ARRAY(progression, 1);
            if (!map_get(&in->irregular, phi)) *guess = progression_of(in->along, LLVMGetIncomingValue(phi, way));
            guess->is_pure = false;
            map_put(&in->along->known, phi, guess);
        }
        mark(&earlier, in->postorder.items[b]);
    }
}

static bool is_as_guessed(const search *in, LLVMValueRef phi) {
    progression guess = progression_of(in->along, phi);
    for (unsigned i = 0; guess.is_linear && i < LLVMCountIncoming(phi); i++) {
        progression each = progression_of(in->along, LLVMGetIncomingValue(phi, i));
        if (!each.is_linear || each.stride != guess.stride || each.may_wrap > guess.may_wrap) return false;
    }
    return !guess.is_linear || !is_marked(&in->mixed, LLVMGetInstructionParent(phi));
}

static bool drop_wrong_guesses(search *in) {
    size_t before = in->irregular.count;
    FOR_EACH (block, in->postorder)
        FOR_EACH_PHI (phi, *block)
            if (!is_as_guessed(in, phi)) map_put(&in->irregular, phi, phi);
    return in->irregular.count > before;
}

stage_list find_stages(const kernel *of, item_analysis **along) {
    search in = {.has_loops = branches_back(of->item)};
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(of->item);
    mark_what_follows(&(value_map){0}, start, &in.postorder);
    FOR_EACH (block, in.postorder)
        FOR_EACH_IN_BLOCK (each, *block)
            if (LLVMIsAStoreInst(each) && mark(&in.after_store, *block))
                mark_what_follows(&in.after_store, *block, NULL);
    do {
        *along = in.along = NEW_ARRAY(item_analysis, 1);
        in.along->of = of;
        in.entered = in.mixed = (value_map){0};
        in.stages = (stage_list){0};
        guess_phis(&in);
        if (!add_stages(&in, start)) return (stage_list){0};
    } while (drop_wrong_guesses(&in));

    stage_list stages = {0};
    for (size_t i = in.stages.count; i--;) APPEND(stages, in.stages.items[i]);
    return stages;
}

block_list blocks_of(const stage *at) {
    block_list blocks = {0};
    APPEND(blocks, at->block);
    FOR_EACH (each, at->masked) APPEND(blocks, *each);
    return blocks;
}
