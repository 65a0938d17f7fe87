#include "compiler/targets/nvptx/sidestep.h"

#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

enum { LOOPED_COPY_BYTES = 128 };

static unsigned lane_bits(LLVMValueRef integers) {
    LLVMTypeRef type = LLVMTypeOf(integers);
    return LLVMGetIntTypeWidth(is_vector(type) ? LLVMGetElementType(type) : type);
}

static LLVMValueRef in_each_lane(LLVMTypeRef type, uint64_t value) {
    if (!is_vector(type)) return LLVMConstInt(type, value, false);
    value_list lanes = {0};
    while (lanes.count < LLVMGetVectorSize(type)) APPEND(lanes, LLVMConstInt(LLVMGetElementType(type), value, false));
    return LLVMConstVector(lanes.items, (unsigned)lanes.count);
}

// It drops the test from `n < 64 ? x << n : 0`, since PTX's shifts give 0 there. But they see only 32 bits of `n`.
static void keep_test_of_count(LLVMValueRef shift) {
    LLVMValueRef count = LLVMGetOperand(shift, 1), source = count;
    while (LLVMIsAFreezeInst(source)) source = LLVMGetOperand(source, 0);
    unsigned bits = lane_bits(shift);
    if (LLVMIsAConstant(count) || bits == 1 || (bits <= 32 && !LLVMIsATruncInst(source))) return;
    LLVMSetOperand(shift, 1, both(count, in_each_lane(LLVMTypeOf(shift), UINT32_MAX >> __builtin_clz(bits - 1))));
}

// It widens `x << 31` as a product with -2^31, which has the other sign.
static void forbid_signed_product(LLVMValueRef shift) {
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    if (LLVMIsAConstant(count) &&
        (!LLVMIsAConstantInt(count) || count == in_each_lane(LLVMTypeOf(shift), lane_bits(shift) - 1)))
        LLVMSetNSW(shift, false);
}

// It makes a loop of a large value's load and store, which reads the source only where the store was.
static void keep_loaded_value(LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (LLVMIsALoadInst(value) && store_size(module_of(store), LLVMTypeOf(value)) >= LOOPED_COPY_BYTES)
        LLVMSetOperand(store, 0, LLVMBuildFreeze(ir.builder, value, ""));
}

// In a constant, it leaves out the padding of a vector of three lanes.
static bool has_padded_vector(LLVMTypeRef type) {
    if (is_vector(type)) return __builtin_popcount(LLVMGetVectorSize(type)) != 1;
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return has_padded_vector(LLVMGetElementType(type));
    for (unsigned i = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && i < LLVMCountStructElementTypes(type); i++)
        if (has_padded_vector(LLVMStructGetTypeAtIndex(type, i))) return true;
    return false;
}

void sidestep_generator_faults(LLVMModuleRef module) {
    value_list globals = globals_of(module);
    FOR_EACH (each, globals)
        if (LLVMIsGlobalConstant(*each) && has_padded_vector(LLVMGlobalGetValueType(*each))) flatten_global(*each);
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(*each);
        LLVMPositionBuilderBefore(ir.builder, *each);
        if (opcode == LLVMShl) forbid_signed_product(*each);
        if (opcode == LLVMShl || opcode == LLVMLShr) keep_test_of_count(*each);
        if (opcode == LLVMStore) keep_loaded_value(*each);
    }
}
