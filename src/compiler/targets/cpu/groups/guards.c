#include "compiler/targets/cpu/groups/guards.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/targets/cpu/groups/segments.h"

static const guard no_guard = {.predicate = LLVMIntEQ};

// `value` is cheap, so this ends.
static bool depends_on(const uniformity *known, LLVMValueRef value, LLVMValueRef x) {
    if (value == x || !is_varying(known, value) || LLVMIsAArgument(value)) return value == x;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (depends_on(known, LLVMGetOperand(value, (unsigned)i), x)) return true;
    return false;
}

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMRet;
}

static bool is_integer(LLVMValueRef value, uint64_t wanted) {
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == wanted;
}

// The index in dimension 0 plus a constant of the row, modulo its width. Where only zero matters, `or` will do too.
static bool counts_items(const uniformity *known, LLVMValueRef value, bool is_tested_for_zero) {
    LLVMValueRef x = LLVMGetParam(known->of->item, ITEM_X);
    if (value == x) return true;
    if (LLVMTypeOf(value) != ir.i32 && LLVMTypeOf(value) != ir.i64) return false;
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMTrunc) return counts_items(known, LLVMGetOperand(value, 0), is_tested_for_zero);
    if (opcode == LLVMOr && is_tested_for_zero) {
        for (unsigned side = 0; side < 2; side++)
            if (is_plain_index(known, LLVMGetOperand(value, side)))
                return !depends_on(known, LLVMGetOperand(value, !side), x);
    }
    for (unsigned side = 0; side < (opcode == LLVMAdd ? 2 : opcode == LLVMSub); side++)
        if (!depends_on(known, LLVMGetOperand(value, !side), x))
            return counts_items(known, LLVMGetOperand(value, side), false);
    return false;
}

bool is_plain_index(const uniformity *known, LLVMValueRef value) {
    if (LLVMIsATruncInst(value) && LLVMTypeOf(value) == ir.i32) value = LLVMGetOperand(value, 0);
    return value == LLVMGetParam(known->of->item, ITEM_X);
}

LLVMValueRef before_widening(LLVMValueRef value) {
    LLVMOpcode opcode = opcode_of(value);
    if (LLVMTypeOf(value) != ir.i64 || opcode == LLVMRet) return value;
    LLVMValueRef inner = LLVMGetOperand(value, 0);
    if (opcode == LLVMZExt || opcode == LLVMSExt ||
        (opcode == LLVMAnd && is_integer(LLVMGetOperand(value, 1), UINT32_MAX)))
        return inner;
    bool shifts_back = opcode == LLVMAShr && is_integer(LLVMGetOperand(value, 1), 32) && opcode_of(inner) == LLVMShl &&
                       is_integer(LLVMGetOperand(inner, 1), 32);
    return shifts_back ? LLVMGetOperand(inner, 0) : value;
}

static LLVMIntPredicate mirrored(LLVMIntPredicate predicate) {
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) return predicate;
    return LLVMIntUGT + ((predicate - LLVMIntUGT) ^ (LLVMIntULT - LLVMIntUGT));
}

guard guard_in(const uniformity *known, LLVMValueRef test) {
    if (LLVMTypeOf(test) != ir.i1 || !LLVMIsAInstruction(test) || !is_varying(known, test)) return no_guard;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(test);
    for (int i = 0; i < LLVMGetNumOperands(test) && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMSelect);
         i++) {
        guard inner = guard_in(known, LLVMGetOperand(test, (unsigned)i));
        if (inner.test) return inner;
    }
    for (unsigned side = 0; opcode == LLVMICmp && side < 2; side++) {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
        guard found = {test, LLVMGetOperand(test, side), LLVMGetOperand(test, !side),
                       side ? mirrored(predicate) : predicate};
        if (!is_varying(known, found.bound) && is_cheap(known, found.index) &&
            counts_items(known, before_widening(found.index), predicate <= LLVMIntNE && LLVMIsNull(found.bound)))
            return found;
    }
    return no_guard;
}

guard find_guard(const uniformity *known, const node *at) {
    return at->diverges && !at->is_apart ? guard_in(known, LLVMGetCondition(at->branch)) : no_guard;
}

static bool mentions_group(LLVMValueRef value, unsigned depth) {
    if (!LLVMIsAInstruction(value) || !depth) return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (mentions_group(LLVMGetOperand(value, (unsigned)i), depth - 1)) return true;
    return is_call_of(value, GROUP_ID_FUNCTION);
}

bool is_edge_of_range(const guard *test) {
    enum { DEEPEST = 8 };
    return test->predicate > LLVMIntNE && mentions_group(test->index, DEEPEST);
}

LLVMValueRef items_before_wrap(LLVMValueRef first_index) {
    return subtract(int64(1LL << 31),
                    both(resize(LLVMBuildFreeze(ir.builder, first_index, ""), 64, false), int64(INT32_MAX)));
}

run_list split_items(const guard *by, LLVMValueRef first_index, LLVMValueRef bound, LLVMValueRef count) {
    bool is_signed = by->predicate >= LLVMIntSGT;
    LLVMIntPredicate predicate = is_signed ? by->predicate - LLVMIntSGT + LLVMIntUGT : by->predicate;
    first_index = LLVMBuildFreeze(ir.builder, first_index, ""), bound = LLVMBuildFreeze(ir.builder, bound, "");
    LLVMValueRef gap = resize(subtract(bound, first_index), 64, false), none = int64(0);
    LLVMValueRef reaches = compare(first_index, is_signed ? LLVMIntSLE : LLVMIntULE, bound);
    LLVMValueRef below = choose(reaches, lesser(gap, count), none);
    LLVMValueRef up_to = choose(reaches, lesser(add(below, int64(1)), count), none);

    run_list runs = {0};
    bool holds_below = predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntNE;
    if (predicate > LLVMIntNE) {
        APPEND(runs, (item_run){predicate == LLVMIntULT || predicate == LLVMIntUGE ? below : up_to, holds_below});
        APPEND(runs, (item_run){count, !holds_below});
        return runs;
    }
    if (!LLVMIsNull(by->bound)) APPEND(runs, (item_run){below, holds_below});
    APPEND(runs, (item_run){up_to, !holds_below});
    APPEND(runs, (item_run){count, holds_below});
    return runs;
}
