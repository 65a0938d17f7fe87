// When LLVM 22 structures the control flow, it lifts a phi's input out of its block if the input costs nothing. Unless
// the blocks form a plain if and else, some paths then get poison: a loop over a text lost its `p++`. It lifts nothing
// whose operand stands in the same block, and a freeze makes that so at no cost.
#include "compiler/targets/amdgpu/hoisting.h"

static bool may_be_free(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) || LLVMIsAExtractElementInst(value) ||
           LLVMIsAInsertElementInst(value) || LLVMIsAShuffleVectorInst(value) || LLVMIsAExtractValueInst(value) ||
           LLVMIsAInsertValueInst(value) || LLVMIsAUnaryOperator(value) || LLVMIsAIntrinsicInst(value);
}

static void pin_inputs(LLVMValueRef phi) {
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef input = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
        if (!may_be_free(input) || LLVMGetInstructionParent(input) != from || LLVMGetNumSuccessors(branch) != 1)
            continue;
        LLVMPositionBuilderBefore(ir.builder, branch);
        LLVMSetOperand(phi, i, LLVMBuildFreeze(ir.builder, input, ""));
    }
}

void guard_against_hoisting(LLVMModuleRef module) {
    // The code generator would do both, and so make new inputs of that kind.
    run_passes(module, "function(lower-switch,sink)", NULL);
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        if (LLVMIsAPHINode(*each)) pin_inputs(*each);
}
