// LLVM's generators for NVIDIA and AMD convert a float to one bit by testing it for one exact value.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

void convert_to_bits_through_integers(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!(LLVMIsAFPToUIInst(*each) || LLVMIsAFPToSIInst(*each)) || LLVMTypeOf(*each) != ir.i1) continue;
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMValueRef whole = LLVMBuildFPToSI(ir.builder, LLVMGetOperand(*each, 0), ir.i32, "");
        replace_instruction(*each, compare(whole, LLVMIntNE, int32(0)));
    }
}
