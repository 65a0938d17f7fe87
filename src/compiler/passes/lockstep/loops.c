// What a plan's loops would gain.
#include "compiler/ir/build.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/passes/lockstep/lockstep.h"
#include "compiler/passes/lockstep/widen.h"

static value_list steps_in_loops(const lockstep_plan *plan) {
    value_list steps = {0};
    FOR_EACH (at, plan->stages) {
        block_list blocks = at->is_in_loop ? blocks_of(at) : (block_list){0};
        FOR_EACH (block, blocks)
            FOR_EACH_IN_BLOCK (each, *block) APPEND(steps, each);
    }
    return steps;
}

access_counts count_accesses_in_loops(const lockstep_plan *plan) {
    access_counts counts = {0};
    value_list steps = steps_in_loops(plan);
    FOR_EACH (each, steps) {
        const memory_access *access = access_made_by(plan, *each);
        if (!access) continue;
        if (is_contiguous(access))
            counts.adjacent++;
        else if (!varies(plan->analysis, access->base))
            counts.shared++;
        else
            counts.others++;
    }
    return counts;
}

// Whether the result's stride is sure if the operands' are.
static bool passes_stride_on(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return LLVMTypeOf(instruction) != ir.i32 && (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
                                                 opcode == LLVMShl || opcode == LLVMGetElementPtr || opcode == LLVMPHI);
}

static bool confirm(item_analysis *analysis, LLVMValueRef value, value_list *to_test, value_map *seen) {
    progression change = progression_of(analysis, value);
    if (!change.is_linear) return false;
    if (!change.may_wrap || map_get(seen, value)) return true;
    map_put(seen, value, value);
    if (change.is_pure) {
        APPEND(*to_test, value);
        return true;
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!passes_stride_on(value) || !confirm(analysis, LLVMGetOperand(value, (unsigned)i), to_test, seen))
            return false;
    return true;
}

bool can_confirm_stride(item_analysis *analysis, LLVMValueRef value, value_list *to_test) {
    return confirm(analysis, value, to_test, &(value_map){0});
}

static bool is_vector_step(const lockstep_plan *plan, LLVMValueRef step) {
    const pack_values any_pack = {MOST_GUARD_LANES, .takes_integers = true};
    if (LLVMIsABranchInst(step)) return !has_loop_property(step, "llvm.loop.vectorize.enable"); // the user's own choice
    if (is_annotation(step) || progression_of(plan->analysis, step).is_linear) return true;
    const memory_access *access = access_made_by(plan, step);
    if (!access) return LLVMIsAPHINode(step) ? is_lane(&any_pack, step) : can_widen(&any_pack, step);
    return is_contiguous(access) && fills_lane(&any_pack, access) &&
           can_confirm_stride(plan->analysis, access->base, &(value_list){0});
}

bool loops_in_vectors(const lockstep_plan *plan) {
    value_list steps = steps_in_loops(plan);
    FOR_EACH (each, steps)
        if (!is_vector_step(plan, *each)) return false;
    return plan->has_loops;
}
