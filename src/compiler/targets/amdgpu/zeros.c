#include "compiler/targets/amdgpu/zeros.h"

#include "compiler/ir/build.h"

#include <string.h>

static bool gives_halves(LLVMValueRef value) {
    return LLVMGetTypeKind(is_vector(LLVMTypeOf(value)) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value)) ==
           LLVMHalfTypeKind;
}

// Empty assembly, which costs no instruction.
static LLVMValueRef hide(LLVMValueRef value) {
    static const char constraints[] = "=v,0";
    if (!is_vector(LLVMTypeOf(value))) {
        LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(value), TYPES(LLVMTypeOf(value)), false);
        LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), false, false,
                                                LLVMInlineAsmDialectATT, false);
        return LLVMBuildCall2(ir.builder, type, nothing, &value, 1, "");
    }
    for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(value)); lane++) {
        LLVMValueRef hidden = hide(LLVMBuildExtractElement(ir.builder, value, int32(lane), ""));
        value = LLVMBuildInsertElement(ir.builder, value, hidden, int32(lane), "");
    }
    return value;
}

// A product may also arrive through a shuffle, so every source counts.
static bool narrows_to_halves(LLVMValueRef instruction) {
    return LLVMIsAFPTruncInst(instruction) && gives_halves(instruction);
}

// Any lane of a vector may be the zero.
static bool may_subtract_from_zero(LLVMValueRef instruction) {
    if (LLVMGetInstructionOpcode(instruction) != LLVMFSub) return false;
    if (LLVMGetFastMathFlags(instruction) & LLVMFastMathNoSignedZeros) return false;
    LLVMValueRef minuend = LLVMGetOperand(instruction, 0);
    return is_vector(LLVMTypeOf(minuend)) ? LLVMIsConstant(minuend) : LLVMIsNull(minuend);
}

void guard_signs_of_zeros(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!narrows_to_halves(*each) && !may_subtract_from_zero(*each)) continue;
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMSetOperand(*each, 0, hide(LLVMGetOperand(*each, 0)));
    }
}
