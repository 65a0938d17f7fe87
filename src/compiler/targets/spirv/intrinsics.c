// Spells intrinsics as plain instructions, for integers of any width. Drivers refuse many that the back end passes on.
#include "compiler/ir/build.h"
#include "compiler/targets/spirv/passes.h"

#include <string.h>

// The call, and its first arguments.
typedef struct {
    LLVMValueRef call, a, b, c;
    const char *name; // without "llvm."
} use;

static bool is_signed(const use *of) { return of->name[0] == 's'; }
static LLVMValueRef is_negative(LLVMValueRef x) { return compare(x, LLVMIntSLT, like(x, 0)); }
static LLVMValueRef sign_bit(LLVMValueRef x) { return shift_left(like(x, 1), like(x, width_of(x) - 1)); }
static LLVMValueRef complement(LLVMValueRef x) { return LLVMBuildNot(ir.builder, x, ""); }

static LLVMValueRef is_less(const use *of, LLVMValueRef a, LLVMValueRef b) {
    return compare(a, is_signed(of) ? LLVMIntSLT : LLVMIntULT, b);
}

static LLVMValueRef minimum(const use *of) { return choose(is_less(of, of->a, of->b), of->a, of->b); }
static LLVMValueRef maximum(const use *of) { return choose(is_less(of, of->a, of->b), of->b, of->a); }
static LLVMValueRef first_argument(const use *of) { return of->a; }

static LLVMValueRef absolute(const use *of) {
    return choose(is_negative(of->a), subtract(like(of->a, 0), of->a), of->a);
}

static LLVMValueRef three_way(const use *of) {
    unsigned bits = width_of(of->call);
    return subtract(resize(is_less(of, of->b, of->a), bits, false), resize(is_less(of, of->a, of->b), bits, false));
}

// For names such as "sadd" and "umul".
static LLVMValueRef wrap(const use *of, LLVMValueRef *overflows) {
    LLVMValueRef a = of->a, b = of->b, result;
    if (of->name[1] == 'a') {
        result = add(a, b);
        *overflows =
            is_signed(of) ? is_negative(both(differing(result, a), differing(result, b))) : is_less(of, result, a);
    } else if (of->name[1] == 's') {
        result = subtract(a, b);
        *overflows = is_signed(of) ? is_negative(both(differing(a, b), differing(result, a))) : is_less(of, a, b);
    } else {
        unsigned bits = width_of(a);
        LLVMValueRef whole = multiply(resize(a, 2 * bits, is_signed(of)), resize(b, 2 * bits, is_signed(of)));
        result = resize(whole, bits, false);
        *overflows = compare(resize(result, 2 * bits, is_signed(of)), LLVMIntNE, whole);
    }
    return result;
}

static LLVMValueRef with_overflow(const use *of) {
    LLVMValueRef overflows, result = wrap(of, &overflows);
    return make_pair(LLVMTypeOf(of->call), result, overflows);
}

static LLVMValueRef saturating(const use *of) {
    LLVMValueRef overflows, result = wrap(of, &overflows), least = sign_bit(result);
    LLVMValueRef bound = is_signed(of) ? choose(is_negative(of->a), least, complement(least))
                                       : like(result, of->name[1] == 'a' ? -1 : 0);
    return choose(overflows, bound, result);
}

// Each side moves in two steps, since one by the whole width would be undefined.
static LLVMValueRef funnel_shift(const use *of) {
    LLVMValueRef one = like(of->a, 1), by = LLVMBuildURem(ir.builder, of->c, like(of->c, width_of(of->c)), "");
    LLVMValueRef rest = subtract(like(by, width_of(by) - 1), by);
    if (starts_with(of->name, "fshl")) return either(shift_left(of->a, by), shift_right(shift_right(of->b, one), rest));
    return either(shift_left(shift_left(of->a, one), rest), shift_right(of->b, by));
}

// Swaps neighbours of ever larger size, in an integer whose width is a power of two.
static LLVMValueRef reverse(const use *of) {
    unsigned bits = width_of(of->a), whole = 8;
    while (whole < bits) whole *= 2;
    LLVMValueRef x = resize(of->a, whole, false);
    for (unsigned size = starts_with(of->name, "bswap") ? 8 : 1; size < whole; size *= 2) {
        LLVMValueRef by = like(x, size);
        LLVMValueRef lower = LLVMBuildUDiv(ir.builder, like(x, -1), add(shift_left(like(x, 1), by), like(x, 1)), "");
        x = either(shift_left(both(x, lower), by), both(shift_right(x, by), lower));
    }
    return resize(shift_right(x, like(x, whole - bits)), bits, false);
}

static LLVMValueRef mask_pointer(const use *of) {
    LLVMValueRef address = reinterpret(of->a, ir.i64);
    return offset_pointer(of->a, subtract(both(address, of->b), address));
}

static LLVMValueRef bits_of(const use *of, LLVMValueRef number) {
    return reinterpret(number, integer_type(8 * (unsigned)store_size(module_of(of->call), LLVMTypeOf(number))));
}

static LLVMValueRef test(LLVMValueRef a, LLVMRealPredicate predicate, LLVMValueRef b) {
    return LLVMBuildFCmp(ir.builder, predicate, a, b, "");
}

// The bits of the mask are: signalling and quiet NaN; then from -infinity through normal, subnormal and zero to
// +infinity.
static LLVMValueRef is_of_class(const use *of) {
    LLVMValueRef bits = bits_of(of, of->a), size = both(bits, complement(sign_bit(bits)));
    LLVMValueRef infinity = bits_of(of, LLVMConstReal(LLVMTypeOf(of->a), __builtin_inf()));
    LLVMValueRef least_normal = both(infinity, subtract(like(bits, 0), infinity));
    LLVMValueRef rank = int32(0), steps[] = {like(bits, 1), least_normal, infinity};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        rank = add(rank, resize(compare(size, LLVMIntUGE, steps[i]), 32, false));
    LLVMValueRef is_quiet = compare(size, LLVMIntUGE, either(infinity, shift_right(least_normal, like(bits, 1))));
    LLVMValueRef class = choose(compare(size, LLVMIntUGT, infinity), resize(is_quiet, 32, false),
                                choose(is_negative(bits), subtract(int32(5), rank), add(int32(6), rank)));
    return resize(shift_right(of->b, class), 1, false);
}

// -0 is less than +0. The "num" forms pass over a NaN, and the others give it.
static LLVMValueRef extreme(const use *of) {
    bool is_least = starts_with(of->name, "min"), skips_nan = strstr(of->name, "num");
    LLVMValueRef a = of->a, b = of->b;
    LLVMValueRef tie = (is_least ? either : both)(bits_of(of, a), bits_of(of, b));
    LLVMValueRef nan = skips_nan ? b : a;
    LLVMValueRef takes_a = either(test(a, is_least ? LLVMRealOLT : LLVMRealOGT, b), test(nan, LLVMRealUNO, nan));
    return choose(test(a, LLVMRealOEQ, b), reinterpret(tie, LLVMTypeOf(a)), choose(takes_a, a, b));
}

static LLVMValueRef to_integer_saturating(const use *of) {
    bool has_sign = starts_with(of->name, "fptosi");
    LLVMTypeRef type = LLVMTypeOf(of->call), real = LLVMTypeOf(of->a);
    LLVMValueRef result = (has_sign ? LLVMBuildFPToSI : LLVMBuildFPToUI)(ir.builder, of->a, type, "");
    LLVMValueRef least = has_sign ? sign_bit(result) : like(result, 0);
    double limit = 1;
    for (unsigned bit = has_sign; bit < width_of(result); bit++) limit *= 2;
    result = choose(test(of->a, LLVMRealOGE, LLVMConstReal(real, limit)), complement(least), result);
    result = choose(test(of->a, LLVMRealOLE, LLVMConstReal(real, has_sign ? -limit : 0)), least, result);
    return choose(test(of->a, LLVMRealUNO, of->a), like(result, 0), result);
}

// OpenCL's `mad` may be as inexact as the device likes.
static LLVMValueRef fused(const use *of) {
    return call_named(format("llvm.fma%s", strchr(of->name, '.')), LLVMTypeOf(of->a), VALUES(of->a, of->b, of->c));
}

static LLVMValueRef round_to_even(const use *of) {
    return call_named(format("llvm.rint%s", strchr(of->name, '.')), LLVMTypeOf(of->a), VALUES(of->a));
}

static LLVMValueRef nothing(const use *of) {
    return LLVMTypeOf(of->call) == ir.void_type ? NULL : LLVMConstNull(LLVMTypeOf(of->call));
}

static const struct {
    const char *names;
    LLVMValueRef (*expand)(const use *of);
} expansions[] = {
    {"smin.* umin.*", minimum},
    {"smax.* umax.*", maximum},
    {"abs.*", absolute},
    {"scmp.* ucmp.*", three_way},
    {"sadd.with.* uadd.with.* ssub.with.* usub.with.* smul.with.* umul.with.*", with_overflow},
    {"sadd.sat.* uadd.sat.* ssub.sat.* usub.sat.*", saturating},
    {"fshl.* fshr.*", funnel_shift},
    {"bswap.* bitreverse.*", reverse},
    {"ptrmask.*", mask_pointer},
    {"is.fpclass.*", is_of_class},
    {"minimum.* maximum.* minimumnum.* maximumnum.*", extreme},
    {"fptosi.sat.* fptoui.sat.*", to_integer_saturating},
    {"fmuladd.*", fused},
    {"roundeven.* nearbyint.*", round_to_even},
    {"canonicalize.* arithmetic.fence.* expect.* ptr.annotation.* annotation.*", first_argument},
    {"assume lifetime.* experimental.noalias.* invariant.* prefetch.* sideeffect donothing stacksave.* stackrestore.* "
     "var.annotation.*",
     nothing},
};

static void expand(LLVMValueRef instruction) {
    for (size_t i = 0; i < COUNT_OF(expansions); i++) {
        if (!calls_intrinsic(instruction, expansions[i].names)) continue;
        use of = {instruction, .name = name_of(callee_of(instruction)) + strlen("llvm.")};
        LLVMValueRef *arguments[] = {&of.a, &of.b, &of.c};
        for (unsigned k = 0; k < COUNT_OF(arguments) && k < LLVMGetNumArgOperands(instruction); k++)
            *arguments[k] = LLVMGetOperand(instruction, k);
        LLVMPositionBuilderBefore(ir.builder, instruction);
        LLVMValueRef result = expansions[i].expand(&of);
        if (result) LLVMReplaceAllUsesWith(instruction, result);
        LLVMInstructionEraseFromParent(instruction);
        return;
    }
}

void expand_intrinsics(LLVMModuleRef module) {
    run_passes(module, "function(lower-constant-intrinsics)", NULL);
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) expand(*each);
}
