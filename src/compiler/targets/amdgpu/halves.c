#include "compiler/targets/amdgpu/halves.h"

#include "compiler/ir/build.h"

#include <string.h>

static bool is_vector(LLVMValueRef value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind; }

static bool gives_halves(LLVMValueRef value) {
    return LLVMGetTypeKind(is_vector(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value)) ==
           LLVMHalfTypeKind;
}

// Empty assembly, which costs no instruction.
static LLVMValueRef hide(LLVMValueRef value) {
    static const char constraints[] = "=v,0";
    if (!is_vector(value)) {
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

// A product may also arrive through a shuffle, so every source is hidden.
void guard_half_products(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!LLVMIsAFPTruncInst(*each) || !gives_halves(*each)) continue;
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMSetOperand(*each, 0, hide(LLVMGetOperand(*each, 0)));
    }
}
