// In `if (c[i]) v = table[a % b]`, LLVM 22 sees that the address is the same in all lanes, and takes it from the first.
// But the division may trap, so it stays under that lane's mask. An arithmetic fence hides that the result is the same.
#include "compiler/targets/cpu/divisions.h"

#include "compiler/ir/build.h"

enum { DEEPEST = 8 };

static bool surely_varies(LLVMValueRef value, LLVMValueRef x, unsigned depth) {
    if (!depth || !LLVMIsAInstruction(value) || LLVMIsAPHINode(value)) return value == x;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (surely_varies(LLVMGetOperand(value, (unsigned)i), x, depth - 1)) return true;
    return false;
}

static bool may_trap(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode >= LLVMUDiv && opcode <= LLVMSRem &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind && width_of(instruction) <= 64 &&
           !LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
}

// Only floating-point values can pass a fence.
static void hide(LLVMValueRef division) {
    LLVMPositionBuilderBefore(ir.builder, division);
    LLVMValueRef copy = LLVMInstructionClone(division);
    LLVMInsertIntoBuilder(ir.builder, copy);
    LLVMTypeRef real = LLVMDoubleTypeInContext(ir.context);
    LLVMValueRef bits = LLVMBuildBitCast(ir.builder, resize(copy, 64, false), real, "");
    LLVMValueRef hidden = call_named("llvm.arithmetic.fence.f64", real, VALUES(bits));
    replace_instruction(division, resize(LLVMBuildBitCast(ir.builder, hidden, ir.i64, ""), width_of(division), false));
}

void hide_invariant_quotients(const kernel *of) {
    value_list divisions = {0};
    FOR_EACH_INSTRUCTION (each, of->item)
        if (may_trap(each) && LLVMGetInstructionParent(each) != LLVMGetEntryBasicBlock(of->item) &&
            !surely_varies(each, LLVMGetParam(of->item, ITEM_X), DEEPEST))
            APPEND(divisions, each);
    FOR_EACH (each, divisions) hide(*each);
}
