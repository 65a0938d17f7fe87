// Splits vectors into scalars. SPIR-V has them in a few lengths only, and drivers vectorise across items instead.
#include "compiler/ir/build.h"
#include "compiler/targets/spirv/passes.h"

#include <llvm-c/Target.h>

static unsigned bits_of(LLVMModuleRef module, LLVMTypeRef type) {
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module), type);
}

static LLVMValueRef to_integer(LLVMModuleRef module, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), whole = integer_type(bits_of(module, type));
    if (!is_vector(type)) return reinterpret(value, whole);
    unsigned lane_bits = bits_of(module, LLVMGetElementType(type));
    LLVMValueRef sum = LLVMConstNull(whole);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++) {
        // A lane may be poison, as the fourth of a float3 is, and must not spoil the others.
        LLVMValueRef element = LLVMBuildExtractElement(ir.builder, value, int32(lane), "");
        LLVMValueRef bits = LLVMBuildFreeze(ir.builder, reinterpret(element, integer_type(lane_bits)), "");
        sum = either(shift_left(resize(bits, width_of(sum), false), like(sum, (int64_t)lane * lane_bits)), sum);
    }
    return sum;
}

static LLVMValueRef from_integer(LLVMModuleRef module, LLVMValueRef whole, LLVMTypeRef type) {
    if (!is_vector(type)) return reinterpret(whole, type);
    unsigned lane_bits = bits_of(module, LLVMGetElementType(type));
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(type); lane++) {
        LLVMValueRef bits = resize(shift_right(whole, like(whole, (int64_t)lane * lane_bits)), lane_bits, false);
        vector =
            LLVMBuildInsertElement(ir.builder, vector, reinterpret(bits, LLVMGetElementType(type)), int32(lane), "");
    }
    return vector;
}

static bool is_left_whole(LLVMValueRef access, LLVMTypeRef type) {
    return is_vector(type) && (LLVMGetVolatile(access) || bits_of(module_of(access), LLVMGetElementType(type)) % 8);
}

// What LLVM's own pass would leave as a vector goes through an integer.
static void prepare(LLVMValueRef instruction) {
    LLVMModuleRef module = module_of(instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMPositionBuilderBefore(ir.builder, instruction);
    if (LLVMIsABitCastInst(instruction)) {
        LLVMValueRef source = LLVMGetOperand(instruction, 0);
        if (is_vector(type) || is_vector(LLVMTypeOf(source)))
            replace_instruction(instruction, from_integer(module, to_integer(module, source), type));
    } else if (LLVMIsALoadInst(instruction) && is_left_whole(instruction, type)) {
        LLVMValueRef whole = load_at(integer_type(bits_of(module, type)), LLVMGetOperand(instruction, 0), 0,
                                     LLVMGetAlignment(instruction));
        LLVMSetVolatile(whole, LLVMGetVolatile(instruction));
        replace_instruction(instruction, from_integer(module, whole, type));
    } else if (LLVMIsAStoreInst(instruction) &&
               is_left_whole(instruction, LLVMTypeOf(LLVMGetOperand(instruction, 0)))) {
        LLVMSetOperand(instruction, 0, to_integer(module, LLVMGetOperand(instruction, 0)));
    }
}

void split_vectors(LLVMModuleRef module) {
    run_passes(module, "function(expand-reductions)", NULL);
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) prepare(*each);
    run_passes(module, "function(scalarizer<load-store;variable-insert-extract>,instsimplify,adce)", NULL);
}
