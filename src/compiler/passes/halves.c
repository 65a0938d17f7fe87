// float has more than twice the digits of _Float16, so rounding a sum, product, quotient or root twice does no harm.
// Where it would, the first rounding is to an odd last digit. All here works on vectors too.
#include "compiler/passes/halves.h"

#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>

enum {
    SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_NAN = 0x7e00,
    HALF_LEAST_NORMAL = 0x0400,
    FLOAT_INFINITY = 0x7f800000,
    EXTRA_DIGITS = 13,             // of float
    EXTRA_BIAS = (127 - 15) << 23, // of float's exponent
    DOUBLE_EXTRA_DIGITS = 29,      // beyond float's
};

static bool converts_itself;

static LLVMTypeRef lane_type(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

static bool is_half(LLVMValueRef value) { return LLVMGetTypeKind(lane_type(value)) == LLVMHalfTypeKind; }

static LLVMTypeRef shaped_like(LLVMValueRef model, LLVMTypeRef lane) {
    return lane_type(model) == LLVMTypeOf(model) ? lane : LLVMVectorType(lane, LLVMGetVectorSize(LLVMTypeOf(model)));
}

static LLVMValueRef in_each_lane(LLVMValueRef model, LLVMValueRef constant) {
    if (lane_type(model) == LLVMTypeOf(model)) return constant;
    value_list lanes = {0};
    while (lanes.count < LLVMGetVectorSize(LLVMTypeOf(model))) APPEND(lanes, constant);
    return LLVMConstVector(lanes.items, (unsigned)lanes.count);
}

static LLVMValueRef number(LLVMValueRef model, uint64_t value) {
    return in_each_lane(model, LLVMConstInt(lane_type(model), value, false));
}

static LLVMValueRef real(LLVMValueRef model, double value) {
    return in_each_lane(model, LLVMConstReal(lane_type(model), value));
}

static LLVMValueRef cast(LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef lane) {
    return LLVMBuildCast(ir.builder, opcode, value, shaped_like(value, lane), "");
}

static LLVMTypeRef float_type(void) { return LLVMFloatTypeInContext(ir.context); }
static LLVMTypeRef half_type(void) { return LLVMHalfTypeInContext(ir.context); }
static LLVMValueRef half_bits(LLVMValueRef half) { return cast(LLVMBitCast, half, integer_type(16)); }
static LLVMValueRef mask(LLVMValueRef x, uint64_t bits) { return both(x, number(x, bits)); }
static LLVMValueRef up(LLVMValueRef x, unsigned by) { return shift_left(x, number(x, by)); }
static LLVMValueRef down(LLVMValueRef x, unsigned by) { return shift_right(x, number(x, by)); }
static LLVMValueRef is_below(LLVMValueRef x, uint64_t limit) { return compare(x, LLVMIntULT, number(x, limit)); }

static LLVMValueRef widen(LLVMValueRef half) {
    if (converts_itself) return cast(LLVMFPExt, half, float_type());
    LLVMValueRef bits = cast(LLVMZExt, half_bits(half), ir.i32), size = mask(bits, SIGN - 1);
    LLVMValueRef count = cast(LLVMSIToFP, size, float_type()), moved = up(size, EXTRA_DIGITS);
    LLVMValueRef subnormal = cast(LLVMBitCast, LLVMBuildFMul(ir.builder, count, real(count, 0x1p-24), ""), ir.i32);
    LLVMValueRef wide = choose(is_below(size, HALF_INFINITY), add(moved, number(size, EXTRA_BIAS)),
                               either(moved, number(size, FLOAT_INFINITY)));
    wide = choose(is_below(size, HALF_LEAST_NORMAL), subnormal, wide);
    return cast(LLVMBitCast, either(wide, up(mask(bits, SIGN), 16)), float_type());
}

static LLVMValueRef narrow(LLVMValueRef value) {
    if (converts_itself) return cast(LLVMFPTrunc, value, half_type());
    LLVMValueRef bits = cast(LLVMBitCast, value, ir.i32), size = mask(bits, INT32_MAX), kept = down(size, EXTRA_DIGITS);

    // Beside 0.5, a float's last digit has the worth of a subnormal half's.
    LLVMValueRef sum = LLVMBuildFAdd(ir.builder, cast(LLVMBitCast, size, float_type()), real(value, 0.5), "");
    LLVMValueRef subnormal = mask(cast(LLVMBitCast, sum, ir.i32), SIGN - 1);
    LLVMValueRef nearly_half = add(mask(kept, 1), number(size, (1 << (EXTRA_DIGITS - 1)) - 1));
    LLVMValueRef normal = down(subtract(add(size, nearly_half), number(size, EXTRA_BIAS)), EXTRA_DIGITS);

    LLVMValueRef result = choose(is_below(size, FLOAT_INFINITY + 1), number(size, HALF_INFINITY),
                                 either(mask(kept, HALF_LEAST_NORMAL - 1), number(size, HALF_QUIET_NAN)));
    result = choose(is_below(size, (HALF_INFINITY << EXTRA_DIGITS) + EXTRA_BIAS), normal, result);
    result = choose(is_below(size, (HALF_LEAST_NORMAL << EXTRA_DIGITS) + EXTRA_BIAS), subnormal, result);
    return cast(LLVMBitCast, cast(LLVMTrunc, either(result, mask(down(bits, 16), SIGN)), integer_type(16)),
                half_type());
}

static LLVMValueRef to_odd_float(LLVMValueRef wide) {
    const uint64_t lost = ((uint64_t)1 << DOUBLE_EXTRA_DIGITS) - 1;
    LLVMValueRef bits = cast(LLVMBitCast, wide, ir.i64);
    bits = mask(either(bits, add(mask(bits, lost), number(bits, lost))), ~lost);
    return cast(LLVMFPTrunc, cast(LLVMBitCast, bits, lane_type(wide)), float_type());
}

static LLVMValueRef difference(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildFSub(ir.builder, a, b, ""); }

// The error of the sum, by Knuth's two-sum, says on which side the exact one lies.
static LLVMValueRef odd_sum(LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef sum = LLVMBuildFAdd(ir.builder, a, b, ""), part = difference(sum, a);
    LLVMValueRef error = LLVMBuildFAdd(ir.builder, difference(a, difference(sum, part)), difference(b, part), "");
    LLVMValueRef bits = cast(LLVMBitCast, sum, ir.i32);
    LLVMValueRef toward_zero = subtract(bits, down(differing(bits, cast(LLVMBitCast, error, ir.i32)), 31));
    LLVMValueRef is_inexact = LLVMBuildFCmp(ir.builder, LLVMRealONE, error, real(error, 0), "");
    return cast(LLVMBitCast, choose(is_inexact, either(toward_zero, number(bits, 1)), bits), float_type());
}

static LLVMValueRef soften_call(LLVMValueRef original) {
    LLVMValueRef first = LLVMGetOperand(original, 0);
    if (calls_intrinsic(original, "fabs.* copysign.*")) {
        LLVMValueRef bits = mask(half_bits(first), SIGN - 1);
        if (LLVMGetNumArgOperands(original) > 1)
            bits = either(bits, mask(half_bits(LLVMGetOperand(original, 1)), SIGN));
        return cast(LLVMBitCast, bits, half_type());
    }
    if (!calls_intrinsic(original, "fma* sqrt.* floor.* ceil.* trunc.* round* rint.* nearbyint.* min* max* "
                                   "canonicalize.* fptosi.* fptoui.* fmuladd.*"))
        return NULL;
    value_list wide = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(original); i++) APPEND(wide, widen(LLVMGetOperand(original, i)));
    if (wide.count == 3)
        return narrow(odd_sum(LLVMBuildFMul(ir.builder, wide.items[0], wide.items[1], ""), wide.items[2]));

    LLVMTypeRef types[] = {LLVMTypeOf(original), shaped_like(first, float_type())};
    bool gives_half = is_half(original);
    LLVMValueRef of_floats = LLVMGetIntrinsicDeclaration(module_of(original), LLVMGetIntrinsicID(callee_of(original)),
                                                         types + gives_half, 2 - gives_half);
    LLVMValueRef result = call(of_floats, wide.items, (unsigned)wide.count);
    return gives_half ? narrow(result) : result;
}

// NULL if it only moves bits.
static LLVMValueRef soften(LLVMValueRef original) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(original);
    LLVMValueRef a = LLVMGetOperand(original, 0);
    switch (opcode) {
    case LLVMFNeg: return cast(LLVMBitCast, differing(half_bits(a), number(half_bits(a), SIGN)), half_type());
    case LLVMFPTrunc: return narrow(lane_type(a) == float_type() ? a : to_odd_float(a));
    case LLVMSIToFP:
    case LLVMUIToFP: return narrow(cast(opcode, a, float_type()));
    case LLVMFPExt:
    case LLVMFPToSI:
    case LLVMFPToUI: return cast(opcode, widen(a), lane_type(original));
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
        a = widen(a);
        return narrow(LLVMBuildBinOp(ir.builder, opcode, a, widen(LLVMGetOperand(original, 1)), ""));
    case LLVMFCmp:
        a = widen(a);
        return LLVMBuildFCmp(ir.builder, LLVMGetFCmpPredicate(original), a, widen(LLVMGetOperand(original, 1)), "");
    case LLVMCall: return soften_call(original);
    default: return NULL;
    }
}

void soften_halves(LLVMModuleRef module, bool has_conversions) {
    converts_itself = has_conversions;
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!LLVMGetNumOperands(*each) || (!is_half(*each) && !is_half(LLVMGetOperand(*each, 0)))) continue;
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(*each));
        LLVMValueRef softened = soften(*each);
        if (softened) replace_instruction(*each, softened);
    }
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}
