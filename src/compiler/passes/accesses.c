#include "compiler/passes/accesses.h"

#include "compiler/passes/device_constants.h"

#include "compiler/ir/calls.h"
#include "compiler/ir/flow.h"
#include <llvm-c/Target.h>
#include <stdlib.h>

// Far below 2^32, so that a wrapped stride cannot pass for a small one.
enum { LARGEST_STRIDE = 1 << 24, SLOW_INSTRUCTION_COST = 10 };

static const progression irregular = {0}, constant = {.is_linear = true, .is_pure = true};

static bool is_address_step(LLVMValueRef value) { return LLVMIsAGetElementPtrInst(value); }

LLVMValueRef array_of(LLVMValueRef address) {
    while (is_address_step(address)) address = LLVMGetOperand(address, 0);
    return address;
}

// The optimiser computes with `int` indices in the upper half of 64 bits.
static bool is_plausible(int64_t stride) {
    if (stride % (1LL << 32) == 0) stride /= 1LL << 32;
    return stride <= LARGEST_STRIDE && stride >= -LARGEST_STRIDE;
}

// a + factor * b
static progression combine(progression a, progression b, int64_t factor) {
    int64_t stride;
    if (!a.is_linear || !b.is_linear || __builtin_mul_overflow(b.stride, factor, &stride) ||
        __builtin_add_overflow(stride, a.stride, &stride) || !is_plausible(stride))
        return irregular;
    return (progression){true, stride, a.may_wrap || b.may_wrap, a.is_pure && b.is_pure};
}

static bool is_small_constant(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64;
}

// Sums a GEP's indices by their element sizes. `constant_bytes` gets the part that is known, and is_constant is left
// true if that is all.
static progression follow_indices(item_analysis *analysis, LLVMValueRef step, int64_t *constant_bytes,
                                  bool *is_constant) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module_of(step));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    progression sum = constant;
    for (int i = 1; i < LLVMGetNumOperands(step); i++) {
        LLVMValueRef index = LLVMGetOperand(step, (unsigned)i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind && is_small_constant(index)) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            *constant_bytes += (int64_t)LLVMOffsetOfElement(layout, type, field);
            type = LLVMStructGetTypeAtIndex(type, field);
            continue;
        }
        if (LLVMTypeOf(index) != ir.i64) {
            *is_constant = false;
            return irregular;
        }
        if (i > 1) type = LLVMGetElementType(type);
        uint64_t size = LLVMABISizeOfType(layout, type);
        if (is_small_constant(index)) {
            *constant_bytes = (int64_t)((uint64_t)*constant_bytes + size * LLVMConstIntGetZExtValue(index));
        } else {
            *is_constant = false;
            sum = combine(sum, progression_of(analysis, index), (int64_t)size);
        }
    }
    return sum;
}

static LLVMValueRef strip_constant_offset(item_analysis *analysis, LLVMValueRef address, int64_t *offset) {
    for (; is_address_step(address); address = LLVMGetOperand(address, 0)) {
        int64_t bytes = *offset;
        bool is_constant = true;
        follow_indices(analysis, address, &bytes, &is_constant);
        if (!is_constant) break;
        *offset = bytes;
    }
    return address;
}

static bool is_plain_access(LLVMValueRef instruction) {
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) && !LLVMGetVolatile(instruction) &&
           !LLVMIsAtomic(instruction);
}

static progression of_load(item_analysis *analysis, LLVMValueRef load) {
    LLVMValueRef address = LLVMGetOperand(load, 0);
    progression result = progression_of(analysis, address);
    if (!is_plain_access(load) || !result.is_linear || result.stride || result.may_wrap) return irregular;
    int64_t offset = 0;
    result.is_pure = is_launch_data(analysis->of, strip_constant_offset(analysis, address, &offset));
    return result;
}

// Whether it gives a defined value for any operands, once its flags are dropped.
static bool is_total(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return LLVMIsAConstant(LLVMGetOperand(instruction, 1));
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMGetElementPtr:
    case LLVMICmp:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMCall: return true;
    default: return false;
    }
}

// Any function of values that are the same for a whole row is so too.
static progression of_uniform_operands(item_analysis *analysis, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMPHI || opcode == LLVMAlloca || LLVMIsAtomic(instruction)) return irregular;
    if (opcode == LLVMCall && !calls_intrinsic(instruction, "umin.* umax.* smin.* smax.*")) return irregular;
    progression result = constant;
    result.is_pure = is_total(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        progression operand = progression_of(analysis, LLVMGetOperand(instruction, (unsigned)i));
        if (operand.stride || operand.may_wrap) return irregular;
        result = combine(result, operand, 0);
    }
    return result;
}

static progression likely(progression guess) {
    guess.may_wrap = guess.is_linear;
    return guess;
}

static bool is_wide_enough(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return type == ir.i32 || type == ir.i64 || type == ir.pointer;
}

// The optimiser writes (unsigned)i as a mask, and (int)i as two shifts.
static progression with_constant_operand(LLVMOpcode opcode, progression left, int64_t right) {
    bool is_shift = right >= 0 && right < 63;
    if (opcode == LLVMMul) return combine(constant, left, right);
    if (opcode == LLVMShl && is_shift) return combine(constant, left, 1LL << right);
    if ((opcode == LLVMAShr || opcode == LLVMLShr) && is_shift && left.stride % (1LL << right) == 0) {
        left.stride /= 1LL << right;
        return likely(combine(constant, left, 1));
    }
    uint64_t mask = (uint64_t)right, lowest = mask & -mask;
    if (opcode == LLVMAnd && right > 0 && left.stride % (int64_t)lowest == 0 && mask / lowest >= INT32_MAX &&
        !((mask + lowest) & mask))
        return likely(left);
    return irregular;
}

static progression of_arithmetic(item_analysis *analysis, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMPHI || !LLVMGetNumOperands(instruction) || !is_wide_enough(instruction)) return irregular;
    progression left = progression_of(analysis, LLVMGetOperand(instruction, 0));
    if (opcode == LLVMGetElementPtr)
        return combine(left, follow_indices(analysis, instruction, &(int64_t){0}, &(bool){true}), 1);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt) return likely(left);
    if (!LLVMIsABinaryOperator(instruction)) return irregular;

    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return combine(left, progression_of(analysis, right), opcode == LLVMAdd ? 1 : -1);
    // Only for items that really compute it is this an addition.
    if (opcode == LLVMOr && LLVMGetIsDisjoint(instruction))
        return likely(combine(left, progression_of(analysis, right), 1));
    return is_small_constant(right) ? with_constant_operand(opcode, left, LLVMConstIntGetSExtValue(right)) : irregular;
}

progression progression_of(item_analysis *analysis, LLVMValueRef value) {
    if (value == LLVMGetParam(analysis->of->item, ITEM_X)) return (progression){true, 1, false, true};
    if (!LLVMIsAInstruction(value)) return constant;
    progression *known = map_get(&analysis->known, value);
    if (known) return *known;

    known = NEW_ARRAY(progression, 1);
    map_put(&analysis->known, value, known);
    progression result = LLVMIsALoadInst(value) ? of_load(analysis, value) : of_uniform_operands(analysis, value);
    if (!result.is_linear) result = of_arithmetic(analysis, value);
    return *known = result;
}

bool varies(item_analysis *analysis, LLVMValueRef value) {
    progression change = progression_of(analysis, value);
    return !change.is_linear || change.stride || change.may_wrap;
}

bool is_contiguous(const memory_access *access) {
    return access->of_base.is_linear && access->of_base.stride == (int64_t)access->bytes;
}

bool order_may_be_lost(const item_analysis *analysis) {
    bool has_strided = false, has_access_after_store = false;
    const memory_access *first_store = NULL;
    FOR_EACH (access, analysis->accesses) {
        has_strided |= !access->of_base.is_linear ||
                       (access->of_base.stride && llabs(access->of_base.stride) != (int64_t)access->bytes);
        if (first_store) has_access_after_store |= !access->is_store || access->base != first_store->base;
        if (access->is_store && !first_store) first_store = access;
    }
    return has_strided && has_access_after_store;
}

static bool is_accumulator(const kernel *of, LLVMValueRef array) {
    return LLVMIsAArgument(array) && array != LLVMGetParam(of->item, ITEM_BLOCK);
}

static void note_access(item_analysis *analysis, LLVMValueRef instruction) {
    memory_access access = {.instruction = instruction, .is_store = LLVMIsAStoreInst(instruction)};
    LLVMValueRef address = LLVMGetOperand(instruction, access.is_store);
    if (is_launch_data(analysis->of, array_of(address)) || is_accumulator(analysis->of, array_of(address))) return;
    access.bytes =
        store_size(module_of(instruction), LLVMTypeOf(access.is_store ? LLVMGetOperand(instruction, 0) : instruction));
    access.base = strip_constant_offset(analysis, address, &access.offset);
    access.of_base = progression_of(analysis, access.base);
    APPEND(analysis->accesses, access);
}

static void note_instruction(item_analysis *analysis, LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (is_annotation(instruction) || opcode == LLVMGetElementPtr) return;
    bool is_slow = opcode == LLVMFDiv || opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem ||
                   opcode == LLVMSRem || LLVMIsAtomic(instruction) || calls_intrinsic(instruction, "sqrt.*");
    uint32_t cost = is_slow ? SLOW_INSTRUCTION_COST : 1;
    analysis->cost += cost;
    if (varies(analysis, instruction)) analysis->varying_cost += cost;
    if (is_plain_access(instruction)) {
        note_access(analysis, instruction);
    } else if (opcode == LLVMCall && !touches_no_memory(instruction)) {
        analysis->has_other_effects = analysis->has_loops_or_calls = true;
    } else if (opcode == LLVMAlloca || opcode == LLVMLoad || opcode == LLVMStore || LLVMIsAtomic(instruction)) {
        analysis->has_other_effects = true;
    }
}

item_analysis *analyze_item(const kernel *of) {
    item_analysis *analysis = NEW_ARRAY(item_analysis, 1);
    analysis->of = of;
    analysis->has_loops_or_calls = branches_back(of->item);
    FOR_EACH_INSTRUCTION (each, of->item) note_instruction(analysis, each);
    return analysis;
}

void analyze_block(item_analysis *analysis, LLVMBasicBlockRef block) {
    FOR_EACH_IN_BLOCK (each, block) note_instruction(analysis, each);
}
