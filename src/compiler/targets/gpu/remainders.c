#include "compiler/targets/gpu/remainders.h"

#include "compiler/ir/build.h"
#include "compiler/targets/gpu/entries.h"

static bool reads_far_memory(LLVMValueRef instruction) {
    if (!LLVMIsALoadInst(instruction)) return false;
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    return space == GENERIC_SPACE || space == GLOBAL_SPACE;
}

// The unroller's counter is known only by its name. It runs up to `count & (factor - 1)`.
static uint64_t most_turns(LLVMValueRef counter) {
    if (!LLVMIsAPHINode(counter) ||
        !(starts_with(name_of(counter), "prol.iter") || starts_with(name_of(counter), "epil.iter")))
        return 0;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(counter));
    LLVMValueRef test = LLVMIsABranchInst(branch) && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
    for (unsigned side = 0; test && LLVMIsAICmpInst(test) && side < 2; side++) {
        LLVMValueRef end = LLVMGetOperand(test, side);
        if (LLVMIsAInstruction(end) && LLVMGetInstructionOpcode(end) == LLVMAnd &&
            LLVMIsAConstantInt(LLVMGetOperand(end, 1)))
            return LLVMConstIntGetZExtValue(LLVMGetOperand(end, 1));
    }
    return 0;
}

// Only a loop of one block, since branches would part the turns' loads anyway.
static bool mark_remainder(LLVMBasicBlockRef block, unsigned step) {
    bool is_long_enough = false, waits = false;
    FOR_EACH_IN_BLOCK (each, block) {
        is_long_enough |= most_turns(each) == 2 * step - 1;
        waits |= reads_far_memory(each);
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!is_long_enough || !waits || (LLVMGetSuccessor(branch, 0) != block && LLVMGetSuccessor(branch, 1) != block))
        return false;
    unroll_by(branch, step);
    return true;
}

void unroll_remainders(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    for (unsigned step = 4; step > 1; step /= 2) {
        bool has_any = false;
        FOR_EACH_FUNCTION (function, module)
            FOR_EACH_BLOCK (block, function) has_any |= mark_remainder(block, step);
        if (has_any)
            run_passes(module,
                       "function(loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound>,instcombine<no-verify-"
                       "fixpoint>,simplifycfg)",
                       machine);
    }
}
