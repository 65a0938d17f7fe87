// OpenCL promises atomics only on integers of 32 and 64 bits, and the back end turns atomic loads and stores into plain
// ones. The others become loops around a compare-and-swap of the word that holds them.
#include "compiler/passes/atomics.h"
#include "compiler/ir/build.h"
#include "compiler/targets/spirv/passes.h"

enum { WORD_BITS = 32 };

static unsigned device_scope(void) { return LLVMGetSyncScopeID(ir.context, "device", sizeof "device" - 1); }

static LLVMValueRef modify(LLVMAtomicRMWBinOp operation, LLVMValueRef address, LLVMValueRef value) {
    return LLVMBuildAtomicRMWSyncScope(ir.builder, operation, address, value, LLVMAtomicOrderingMonotonic,
                                       device_scope());
}

// Gives the old value.
static LLVMValueRef swap_if(LLVMValueRef address, LLVMValueRef expected, LLVMValueRef desired) {
    LLVMValueRef pair =
        LLVMBuildAtomicCmpXchgSyncScope(ir.builder, address, expected, desired, LLVMAtomicOrderingMonotonic,
                                        LLVMAtomicOrderingMonotonic, device_scope());
    return LLVMBuildExtractValue(ir.builder, pair, 0, "");
}

static LLVMValueRef pick(LLVMValueRef a, LLVMIntPredicate predicate, LLVMValueRef b) {
    return choose(compare(a, predicate, b), a, b);
}

// NULL for an operation that C does not have.
static LLVMValueRef apply(LLVMAtomicRMWBinOp operation, LLVMValueRef old, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(old);
    const char *suffix = type == LLVMFloatTypeInContext(ir.context) ? "f32" : "f64";
    switch (operation) {
    case LLVMAtomicRMWBinOpXchg: return value;
    case LLVMAtomicRMWBinOpAdd: return add(old, value);
    case LLVMAtomicRMWBinOpSub: return subtract(old, value);
    case LLVMAtomicRMWBinOpAnd: return both(old, value);
    case LLVMAtomicRMWBinOpNand: return LLVMBuildNot(ir.builder, both(old, value), "");
    case LLVMAtomicRMWBinOpOr: return either(old, value);
    case LLVMAtomicRMWBinOpXor: return differing(old, value);
    case LLVMAtomicRMWBinOpMax: return pick(old, LLVMIntSGT, value);
    case LLVMAtomicRMWBinOpMin: return pick(old, LLVMIntSLT, value);
    case LLVMAtomicRMWBinOpUMax: return pick(old, LLVMIntUGT, value);
    case LLVMAtomicRMWBinOpUMin: return pick(old, LLVMIntULT, value);
    case LLVMAtomicRMWBinOpFAdd: return LLVMBuildFAdd(ir.builder, old, value, "");
    case LLVMAtomicRMWBinOpFSub: return LLVMBuildFSub(ir.builder, old, value, "");
    case LLVMAtomicRMWBinOpFMax: return call_named(format("llvm.maxnum.%s", suffix), type, VALUES(old, value));
    case LLVMAtomicRMWBinOpFMin: return call_named(format("llvm.minnum.%s", suffix), type, VALUES(old, value));
    default: return NULL;
    }
}

typedef struct {
    LLVMAtomicRMWBinOp operation; // an exchange for a compare-and-swap
    LLVMValueRef address, value;
    LLVMValueRef expected; // NULL unless it is one
    unsigned bits;
} atomic;

// T (ptr address, T value, T expected), which gives the old value.
static LLVMValueRef build_loop(LLVMModuleRef module, const atomic *of) {
    LLVMTypeRef type = LLVMTypeOf(of->value);
    LLVMValueRef function = begin_function(module, "hd.atomic", type, TYPES(ir.pointer, type, type));
    force_inline(function);
    unsigned word_bits = of->bits < WORD_BITS ? WORD_BITS : of->bits;
    LLVMValueRef lead = both(reinterpret(LLVMGetParam(function, 0), ir.i64), int64((word_bits - of->bits) / 8));
    LLVMValueRef address = offset_pointer(LLVMGetParam(function, 0), subtract(int64(0), lead));
    LLVMValueRef position = resize(multiply(lead, int64(8)), word_bits, false);
    LLVMValueRef first = modify(LLVMAtomicRMWBinOpOr, address, like(position, 0));
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(ir.builder), attempt = new_block("attempt"), done = new_block("done");
    LLVMBuildBr(ir.builder, attempt);

    move_to(attempt);
    LLVMValueRef word = LLVMBuildPhi(ir.builder, LLVMTypeOf(first), "");
    LLVMValueRef old_bits = resize(shift_right(word, position), of->bits, false), old = reinterpret(old_bits, type);
    LLVMValueRef changed = apply(of->operation, old, LLVMGetParam(function, 1));
    if (of->expected) changed = choose(compare(old, LLVMIntEQ, LLVMGetParam(function, 2)), changed, old);
    LLVMValueRef flips = resize(differing(old_bits, reinterpret(changed, LLVMTypeOf(old_bits))), word_bits, false);
    LLVMValueRef found = swap_if(address, word, differing(word, shift_left(flips, position)));
    LLVMAddIncoming(word, (LLVMValueRef[]){first, found}, (LLVMBasicBlockRef[]){entry, attempt}, 2);
    LLVMBuildCondBr(ir.builder, compare(found, LLVMIntEQ, word), done, attempt);
    move_to(done);
    LLVMBuildRet(ir.builder, old);
    return function;
}

static bool is_native(const atomic *of) {
    return of->bits >= WORD_BITS && of->operation != LLVMAtomicRMWBinOpNand && of->operation < LLVMAtomicRMWBinOpFAdd;
}

static atomic describe(LLVMValueRef instruction) {
    bool is_store = LLVMIsAStoreInst(instruction);
    atomic found = {LLVMAtomicRMWBinOpXchg, .address = LLVMGetOperand(instruction, is_store)};
    if (LLVMIsAAtomicRMWInst(instruction)) found.operation = LLVMGetAtomicRMWBinOp(instruction);
    if (LLVMIsAAtomicCmpXchgInst(instruction)) found.expected = LLVMGetOperand(instruction, 1);
    if (LLVMIsALoadInst(instruction)) {
        found.operation = LLVMAtomicRMWBinOpOr;
        found.value = LLVMConstNull(LLVMTypeOf(instruction));
    } else {
        found.value = LLVMGetOperand(instruction, is_store ? 0 : (unsigned)LLVMGetNumOperands(instruction) - 1);
    }
    found.bits = 8 * (unsigned)store_size(module_of(instruction), LLVMTypeOf(found.value));
    return found;
}

static void expand(LLVMValueRef instruction) {
    atomic of = describe(instruction);
    if (of.operation > LLVMAtomicRMWBinOpFMin) return; // for verify_legal
    LLVMTypeRef type = LLVMTypeOf(of.value);
    LLVMPositionBuilderBefore(ir.builder, instruction);
    if (of.operation < LLVMAtomicRMWBinOpFAdd) of.value = reinterpret(of.value, integer_type(of.bits));
    if (of.expected) of.expected = reinterpret(of.expected, integer_type(of.bits));

    LLVMValueRef loop = is_native(&of) ? NULL : build_loop(module_of(instruction), &of), old;
    LLVMPositionBuilderBefore(ir.builder, instruction);
    if (loop)
        old = call(loop, VALUES(of.address, of.value, of.expected ? of.expected : of.value));
    else
        old = of.expected ? swap_if(of.address, of.expected, of.value) : modify(of.operation, of.address, of.value);

    LLVMValueRef result = reinterpret(old, type);
    if (of.expected) result = make_pair(LLVMTypeOf(instruction), result, compare(old, LLVMIntEQ, of.expected));
    if (!LLVMIsAStoreInst(instruction)) LLVMReplaceAllUsesWith(instruction, result);
    LLVMInstructionEraseFromParent(instruction);
}

// The back end's own fence names no memory, and so orders none.
static void expand_fence(LLVMValueRef fence) {
    LLVMPositionBuilderBefore(ir.builder, fence);
    uint32_t order =
        LLVMGetOrdering(fence) == LLVMAtomicOrderingSequentiallyConsistent ? SPIRV_SEQUENTIAL : SPIRV_ACQUIRE_RELEASE;
    call_builtin(
        "_Z21__spirv_MemoryBarrierii", ir.void_type,
        VALUES(int32(is_device_wide(fence) ? SPIRV_DEVICE_SCOPE : SPIRV_GROUP_SCOPE), int32(order | SPIRV_ALL_MEMORY)));
    LLVMInstructionEraseFromParent(fence);
}

void expand_atomics(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        if (LLVMIsAtomic(*each)) (LLVMIsAFenceInst(*each) ? expand_fence : expand)(*each);
}
