#include "compiler/targets/cpu/groups/guards.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"

// A number that is never negative and never wraps: the index in dimension 0 taken `slope` times, plus a row's constant.
typedef struct {
    bool is_known;
    unsigned slope;
    uint64_t most;
} sum;

static const uint64_t most_items = INT64_MAX - 2 * (uint64_t)HD_MAX_GROUP_ITEMS;

static bool is_start_of_group(LLVMValueRef a, LLVMValueRef b) {
    return is_call_of(a, GROUP_ID_FUNCTION) && is_call_of(b, LOCAL_SIZE_FUNCTION) &&
           LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0);
}

static sum as_sum(const kernel *of, LLVMValueRef value, bool is_tested_for_zero);

// Where only zero matters, `or` does what an addition does.
static sum of_instruction(const kernel *of, LLVMValueRef value, bool is_tested_for_zero) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
        return as_sum(of, LLVMGetOperand(value, 0), is_tested_for_zero);
    bool is_union = opcode == LLVMOr && is_tested_for_zero;
    if (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMAnd && !is_union) return (sum){0};

    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    if (opcode == LLVMMul && (is_start_of_group(left, right) || is_start_of_group(right, left)))
        return (sum){true, 0, most_items};
    sum a = as_sum(of, left, is_union), b = as_sum(of, right, is_union),
        result = {a.is_known && b.is_known, a.slope + b.slope, 0};
    if (opcode == LLVMAnd)
        return LLVMIsAConstantInt(right) && b.is_known && !(b.most & (b.most + 1)) && a.most <= b.most ? a : (sum){0};
    if (opcode == LLVMMul)
        result.is_known &= !result.slope && !__builtin_mul_overflow(a.most, b.most, &result.most);
    else
        result.most = a.most + b.most;
    return result;
}

static sum as_sum(const kernel *of, LLVMValueRef value, bool is_tested_for_zero) {
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind || width_of(value) > 64) return (sum){0};
    sum result = {0};
    if (LLVMIsAArgument(value))
        result = (sum){true, value == LLVMGetParam(of->item, ITEM_X), HD_MAX_GROUP_ITEMS - 1};
    else if (LLVMIsAConstantInt(value))
        result = (sum){true, 0, LLVMConstIntGetZExtValue(value)};
    else if (is_call_of(value, LOCAL_SIZE_FUNCTION))
        result = (sum){true, 0, HD_MAX_GROUP_ITEMS};
    else if (LLVMIsAInstruction(value))
        result = of_instruction(of, value, is_tested_for_zero);
    return result.is_known && !(result.most >> (width_of(value) - 1)) ? result : (sum){0};
}

static LLVMIntPredicate mirrored(LLVMIntPredicate predicate) {
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) return predicate;
    return LLVMIntUGT + ((predicate - LLVMIntUGT) ^ (LLVMIntULT - LLVMIntUGT));
}

static guard guard_in(const uniformity *known, LLVMValueRef test) {
    if (LLVMTypeOf(test) != ir.i1 || !LLVMIsAInstruction(test) || !is_varying(known, test)) return (guard){0};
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
        sum index = as_sum(known->of, found.index, predicate <= LLVMIntNE && LLVMIsNull(found.bound));
        if (index.is_known && index.slope == 1 && !is_varying(known, found.bound)) return found;
    }
    return (guard){0};
}

guard find_guard(const uniformity *known, const node *at) {
    return at->diverges && !at->is_apart ? guard_in(known, LLVMGetCondition(at->branch)) : (guard){0};
}

static LLVMValueRef at_least(LLVMValueRef value, int64_t least) {
    return choose(compare(value, LLVMIntSLT, int64(least)), int64(least), value);
}

run_list split_row(const guard *by, LLVMValueRef first_index, LLVMValueRef bound, LLVMValueRef width) {
    bool is_signed = by->predicate >= LLVMIntSGT;
    LLVMIntPredicate predicate = is_signed ? by->predicate - LLVMIntSGT + LLVMIntUGT : by->predicate;
    bound = resize(LLVMBuildFreeze(ir.builder, bound, ""), 64, is_signed);
    LLVMValueRef ceiling = int64(INT64_MAX - 1);
    bound =
        is_signed ? at_least(choose(compare(bound, LLVMIntSLT, ceiling), bound, ceiling), -1) : lesser(bound, ceiling);
    LLVMValueRef gap = subtract(bound, resize(first_index, 64, false));
    LLVMValueRef below = lesser(at_least(gap, 0), width), up_to = lesser(at_least(add(gap, int64(1)), 0), width);

    run_list runs = {0};
    bool holds_below = predicate == LLVMIntULT || predicate == LLVMIntULE || predicate == LLVMIntNE;
    if (predicate > LLVMIntNE) {
        APPEND(runs, (item_run){predicate == LLVMIntULT || predicate == LLVMIntUGE ? below : up_to, holds_below});
        APPEND(runs, (item_run){width, !holds_below});
        return runs;
    }
    if (!LLVMIsNull(by->bound)) APPEND(runs, (item_run){below, holds_below});
    APPEND(runs, (item_run){up_to, !holds_below});
    APPEND(runs, (item_run){width, holds_below});
    return runs;
}
