#include "compiler/targets/spirv/halves.h"

#include "compiler/ir/build.h"
#include "compiler/passes/halves.h"

static bool is_half(LLVMValueRef value) { return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMHalfTypeKind; }
static LLVMValueRef bits_of(LLVMValueRef user, unsigned i) {
    return reinterpret(LLVMGetOperand(user, i), integer_type(16));
}

static LLVMValueRef merge_bits(LLVMValueRef phi) {
    LLVMValueRef merged = LLVMBuildPhi(ir.builder, integer_type(16), ""), after = phi;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        unsigned same = 0; // a block that is listed twice must give one value
        while (LLVMGetIncomingBlock(phi, same) != from) same++;
        LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(from));
        LLVMValueRef bits = same < i ? LLVMGetIncomingValue(merged, same) : bits_of(phi, i);
        LLVMAddIncoming(merged, &bits, &from, 1);
    }
    while (LLVMIsAPHINode(after)) after = LLVMGetNextInstruction(after);
    LLVMPositionBuilderBefore(ir.builder, after);
    return merged;
}

// The same with an integer, or NULL.
static LLVMValueRef move_bits(LLVMValueRef original) {
    LLVMValueRef first = LLVMGetOperand(original, 0);
    if (LLVMIsAPHINode(original)) return merge_bits(original);
    if (LLVMIsASelectInst(original)) return choose(first, bits_of(original, 1), bits_of(original, 2));
    if (LLVMIsAFreezeInst(original)) return LLVMBuildFreeze(ir.builder, bits_of(original, 0), "");
    if (!LLVMIsALoadInst(original)) return NULL;
    LLVMValueRef load = load_at(integer_type(16), first, 0, LLVMGetAlignment(original));
    LLVMSetVolatile(load, LLVMGetVolatile(original));
    LLVMSetOperand(load, 0, first);
    return load;
}

void lower_halves(LLVMModuleRef module, bool every_device_has_them) {
    soften_halves(module, every_device_has_them);
    if (every_device_has_them) return;
    value_list instructions = instructions_of(module);
    bool has_halves = false;
    FOR_EACH (each, instructions) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        if (LLVMIsAStoreInst(*each) && is_half(LLVMGetOperand(*each, 0))) LLVMSetOperand(*each, 0, bits_of(*each, 0));
        has_halves |= is_half(*each);
        LLVMValueRef bits = is_half(*each) ? move_bits(*each) : NULL;
        if (bits) replace_instruction(*each, reinterpret(bits, LLVMTypeOf(*each)));
    }
    if (has_halves) run_passes(module, "function(instsimplify,adce)", NULL);
}
