#include "compiler/passes/lockstep.h"

#include "compiler/ir/rare_paths.h"

static bool only_returns(LLVMBasicBlockRef block) { return LLVMIsAReturnInst(LLVMGetFirstInstruction(block)); }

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

static LLVMBasicBlockRef way_past_guard(item_analysis *analysis, LLVMValueRef branch) {
    if (usual_successor(branch)) return usual_successor(branch);
    if (!is_boundary_test(analysis, LLVMGetCondition(branch))) return NULL;
    if (only_returns(LLVMGetSuccessor(branch, 0))) return LLVMGetSuccessor(branch, 1);
    return only_returns(LLVMGetSuccessor(branch, 1)) ? LLVMGetSuccessor(branch, 0) : NULL;
}

// A guard may not follow a store: when the lanes disagree, they start again one by one.
static bool find_path(item_analysis *analysis, value_list *steps) {
    bool has_stored = false;
    value_map entered = {0};
    for (LLVMValueRef step = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(analysis->of->item));
         !LLVMIsAReturnInst(step);) {
        if (LLVMIsAPHINode(step)) return false;
        if (!LLVMIsATerminatorInst(step)) {
            has_stored |= LLVMIsAStoreInst(step) != NULL;
            if (!is_annotation(step)) APPEND(*steps, step);
            step = LLVMGetNextInstruction(step);
            continue;
        }
        if (!LLVMIsABranchInst(step)) return false;
        LLVMBasicBlockRef next = LLVMGetSuccessor(step, 0);
        if (LLVMIsConditional(step)) {
            next = has_stored ? NULL : way_past_guard(analysis, step);
            if (!next) return false;
            APPEND(*steps, step);
        }
        step = LLVMGetFirstInstruction(next);
        if (map_get(&entered, step)) return false;
        map_put(&entered, step, step);
    }
    return true;
}

stream *stream_of(const lockstep_plan *plan, const memory_access *access) {
    FOR_EACH (each, plan->streams)
        if (each->base == access->base) return each;
    return NULL;
}

static int64_t element_start(const memory_access *access) {
    int64_t stride = access->of_base.stride;
    return access->offset - (access->offset % stride + stride) % stride;
}

static void add_to_stream(lockstep_plan *plan, const memory_access *access) {
    if (!access->of_base.is_linear || !access->of_base.stride) return;
    if (!access->of_base.is_pure || access->of_base.stride < 0) {
        plan->has_unaligned_stream = true;
        return;
    }
    if (!stream_of(plan, access))
        APPEND(plan->streams, (stream){access->base, access->of_base, element_start(access), 0, false});
    stream *joined = stream_of(plan, access);
    if (access->is_store && !joined->has_store) joined->aligned_offset = element_start(access);
    joined->has_store |= access->is_store;
    joined->access_count++;
}

// Of a stencil's reads, the one at the written element is the one that will be aligned when that is.
static void align_reads_with_store(lockstep_plan *plan) {
    const stream *written = NULL;
    FOR_EACH (each, plan->streams)
        if (each->has_store && !written) written = each;
    if (!written) return;
    int64_t element = written->aligned_offset / written->of_base.stride;
    FOR_EACH (access, plan->analysis->accesses) {
        stream *read = stream_of(plan, access);
        if (read && !read->has_store && element_start(access) / read->of_base.stride == element)
            read->aligned_offset = element_start(access);
    }
}

lockstep_plan *plan_lockstep(item_analysis *analysis) {
    lockstep_plan *plan = NEW_ARRAY(lockstep_plan, 1);
    if (!find_path(analysis, &plan->steps)) return NULL;
    FOR_EACH (step, plan->steps) plan->has_rare_exit |= usual_successor(*step) != NULL;
    // Items that leave the path run one by one, so what they do then is no obstacle.
    if (plan->has_rare_exit) analysis = analyze_path(analysis->of, plan->steps);
    plan->analysis = analysis;
    if (analysis->has_other_effects || analysis->has_loops_or_calls) return NULL;
    FOR_EACH (access, analysis->accesses) add_to_stream(plan, access);
    align_reads_with_store(plan);
    return plan;
}
