// LLVM 22 divides in fewer bits, or in float, where it sees that the operands are narrow. That makes -128 of
// (int8_t)-128 / (int8_t)-1, and some quotients of 23 or 24 bits too large by one. So it must not see the dividend.
#include "compiler/targets/amdgpu/divisions.h"

#include "compiler/ir/build.h"

#include <string.h>

enum { SAFE_IN_FLOAT = 16 };

static bool has_elements(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

static unsigned element_width(LLVMTypeRef type) {
    return LLVMGetIntTypeWidth(has_elements(type) ? LLVMGetElementType(type) : type);
}

// Up to 32 bits, a constant divisor becomes a multiplication.
static bool is_at_risk(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMUDiv && opcode != LLVMSDiv && opcode != LLVMURem && opcode != LLVMSRem) return false;
    unsigned width = element_width(LLVMTypeOf(instruction));
    return width <= 64 && (width > 32 || !LLVMIsAConstant(LLVMGetOperand(instruction, 1)));
}

// In a scalar register, so that a division that is the same in all lanes stays so.
static LLVMValueRef hidden_zero(LLVMTypeRef type) {
    if (has_elements(type)) {
        LLVMValueRef zero = hidden_zero(LLVMGetElementType(type)), zeros = LLVMGetPoison(type);
        for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
            zeros = LLVMBuildInsertElement(ir.builder, zeros, zero, int32(i), "");
        return zeros;
    }
    static const char constraints[] = "=s,0";
    LLVMTypeRef signature = LLVMFunctionType(ir.i64, &ir.i64, 1, false);
    LLVMValueRef nothing = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints), false, false,
                                            LLVMInlineAsmDialectATT, false);
    LLVMValueRef zero = LLVMBuildCall2(ir.builder, signature, nothing, VALUES(int64(0)), "");
    return LLVMBuildTruncOrBitCast(ir.builder, zero, type, "");
}

static void guard(LLVMValueRef division) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(division);
    LLVMTypeRef type = LLVMTypeOf(division), wide = type;
    // A type of 24 bits would tell as much as the operands did.
    if (element_width(type) > SAFE_IN_FLOAT && element_width(type) < 32)
        wide = has_elements(type) ? LLVMVectorType(ir.i32, LLVMGetVectorSize(type)) : ir.i32;

    LLVMPositionBuilderBefore(ir.builder, division);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef dividend = LLVMBuildIntCast2(ir.builder, LLVMGetOperand(division, 0), wide, is_signed, "");
    LLVMValueRef divisor = LLVMBuildIntCast2(ir.builder, LLVMGetOperand(division, 1), wide, is_signed, "");
    dividend = LLVMBuildXor(ir.builder, dividend, hidden_zero(wide), "");
    LLVMValueRef result = LLVMBuildBinOp(ir.builder, opcode, dividend, divisor, "");
    replace_instruction(division, LLVMBuildTruncOrBitCast(ir.builder, result, type, ""));
}

void guard_divisions(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        if (is_at_risk(*each)) guard(*each);
}
