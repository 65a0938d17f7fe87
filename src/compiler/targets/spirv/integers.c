#include "compiler/targets/spirv/integers.h"

#include "compiler/ir/build.h"
#include "compiler/ir/constants.h"
#include "compiler/support/report.h"

enum { LIMB_BITS = 64 };

bool is_legal_width(unsigned bits) { return bits == 8 || bits == 16 || bits == 32 || bits == 64; }
unsigned limb_count(unsigned bits) { return (bits + LIMB_BITS - 1) / LIMB_BITS; }

static unsigned limb_width(unsigned bits) {
    if (is_legal_width(bits)) return bits;
    return bits < 32 ? 32 : LIMB_BITS;
}

LLVMTypeRef limb_type(unsigned bits) { return integer_type(limb_width(bits)); }

static integer zero(unsigned bits) {
    integer x = {NEW_ARRAY(LLVMValueRef, limb_count(bits)), bits};
    for (unsigned i = 0; i < limb_count(bits); i++) x.limbs[i] = LLVMConstNull(limb_type(bits));
    return x;
}

static unsigned spare_bits(unsigned bits) { return limb_count(bits) * limb_width(bits) - bits; }

static integer with_spare_bits_cleared(integer x) {
    LLVMValueRef *top = &x.limbs[limb_count(x.bits) - 1];
    if (spare_bits(x.bits)) *top = both(*top, shift_right(like(*top, -1), like(*top, spare_bits(x.bits))));
    return x;
}

// A copy whose spare bits repeat the sign, if it has one.
static integer extended(integer x, bool is_signed) {
    integer copy = zero(x.bits);
    for (unsigned i = 0; i < limb_count(x.bits); i++) copy.limbs[i] = x.limbs[i];
    LLVMValueRef *top = &copy.limbs[limb_count(x.bits) - 1], spare = like(*top, spare_bits(x.bits));
    if (is_signed && spare_bits(x.bits)) *top = LLVMBuildAShr(ir.builder, shift_left(*top, spare), spare, "");
    return copy;
}

// What lies above an extended integer.
static LLVMValueRef filling(integer x, bool is_signed) {
    LLVMValueRef top = x.limbs[limb_count(x.bits) - 1];
    return is_signed ? LLVMBuildAShr(ir.builder, top, like(top, width_of(top) - 1), "") : like(top, 0);
}

integer integer_constant(LLVMValueRef constant) {
    integer x = zero(width_of(constant));
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        x.limbs[i] = LLVMConstInt(limb_type(x.bits), constant_bits(constant, i * LIMB_BITS), false);
    return x;
}

integer integer_from(LLVMValueRef legal) {
    integer x = zero(width_of(legal));
    x.limbs[0] = resize(legal, limb_width(x.bits), false);
    return x;
}

integer integer_resize(integer x, unsigned bits, bool is_signed) {
    x = extended(x, is_signed);
    integer result = zero(bits);
    for (unsigned i = 0; i < limb_count(bits); i++)
        result.limbs[i] =
            resize(i < limb_count(x.bits) ? x.limbs[i] : filling(x, is_signed), limb_width(bits), is_signed);
    return with_spare_bits_cleared(result);
}

LLVMValueRef integer_value(integer x, bool is_signed) { return extended(x, is_signed).limbs[0]; }

static LLVMValueRef carry_if_less(LLVMValueRef a, LLVMValueRef b) {
    return resize(compare(a, LLVMIntULT, b), LIMB_BITS, false);
}

// Adds into the limbs from `first` on.
static void accumulate(integer sum, unsigned first, LLVMValueRef value) {
    for (unsigned i = first; i < limb_count(sum.bits); i++) {
        sum.limbs[i] = add(sum.limbs[i], value);
        value = carry_if_less(sum.limbs[i], value);
    }
}

static LLVMValueRef multiply_high(LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef half = int64(32), lower = int64(UINT32_MAX);
    LLVMValueRef a0 = both(a, lower), a1 = shift_right(a, half), b0 = both(b, lower), b1 = shift_right(b, half);
    LLVMValueRef middle = add(multiply(a1, b0), shift_right(multiply(a0, b0), half));
    LLVMValueRef other = add(multiply(a0, b1), both(middle, lower));
    return add(add(multiply(a1, b1), shift_right(middle, half)), shift_right(other, half));
}

static integer multiply_limbs(integer a, integer b) {
    integer product = zero(a.bits);
    for (unsigned i = 0, count = limb_count(a.bits); i < count; i++) {
        for (unsigned k = 0; i + k < count; k++) {
            accumulate(product, i + k, multiply(a.limbs[i], b.limbs[k]));
            if (i + k + 1 < count) accumulate(product, i + k + 1, multiply_high(a.limbs[i], b.limbs[k]));
        }
    }
    return product;
}

// a - b is a + ~b + 1.
static integer add_limbs(integer a, integer b, bool subtracts) {
    integer sum = zero(a.bits);
    LLVMValueRef carry = int64(subtracts);
    for (unsigned i = 0; i < limb_count(a.bits); i++) {
        LLVMValueRef partial = add(a.limbs[i], subtracts ? LLVMBuildNot(ir.builder, b.limbs[i], "") : b.limbs[i]);
        sum.limbs[i] = add(partial, carry);
        carry = either(carry_if_less(partial, a.limbs[i]), carry_if_less(sum.limbs[i], partial));
    }
    return sum;
}

static LLVMValueRef limb_at(integer x, LLVMValueRef index, LLVMValueRef outside) {
    for (unsigned i = 0; i < limb_count(x.bits); i++)
        outside = choose(compare(index, LLVMIntEQ, int64(i)), x.limbs[i], outside);
    return outside;
}

// The neighbour's bits move in two steps, since one by the whole width would be undefined.
static integer shift_limbs(LLVMOpcode opcode, integer x, LLVMValueRef by) {
    LLVMValueRef limbs = shift_right(by, int64(6)), bits = both(by, int64(LIMB_BITS - 1));
    LLVMValueRef rest = subtract(int64(LIMB_BITS - 1), bits), fill = filling(x, opcode == LLVMAShr);
    LLVMValueRef (*along)(LLVMValueRef, LLVMValueRef) = opcode == LLVMShl ? shift_left : shift_right;
    LLVMValueRef (*against)(LLVMValueRef, LLVMValueRef) = opcode == LLVMShl ? shift_right : shift_left;
    LLVMValueRef (*step)(LLVMValueRef, LLVMValueRef) = opcode == LLVMShl ? subtract : add;
    integer result = zero(x.bits);
    for (unsigned i = 0; i < limb_count(x.bits); i++) {
        LLVMValueRef source = step(int64(i), limbs), neighbour = limb_at(x, step(source, int64(1)), fill);
        result.limbs[i] = either(along(limb_at(x, source, fill), bits), against(against(neighbour, int64(1)), rest));
    }
    return result;
}

integer integer_operate(LLVMOpcode opcode, integer a, integer b) {
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr;
    a = extended(a, is_signed);
    b = extended(b, is_signed && opcode != LLVMAShr);
    if (limb_count(a.bits) == 1 || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor) {
        for (unsigned i = 0; i < limb_count(a.bits); i++)
            a.limbs[i] = LLVMBuildBinOp(ir.builder, opcode, a.limbs[i], b.limbs[i], "");
    } else if (opcode == LLVMAdd || opcode == LLVMSub) {
        a = add_limbs(a, b, opcode == LLVMSub);
    } else if (opcode == LLVMMul) {
        a = multiply_limbs(a, b);
    } else if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) {
        a = shift_limbs(opcode, a, b.limbs[0]);
    } else {
        fatal("a division of %u bits was left for SPIR-V; please report this with the files from --save-temps", a.bits);
    }
    return with_spare_bits_cleared(a);
}

// The highest limb that differs decides, and only the top one has a sign.
LLVMValueRef integer_compare(integer a, LLVMIntPredicate predicate, integer b) {
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMIntPredicate without_sign = is_signed ? predicate - LLVMIntSGT + LLVMIntUGT : predicate;
    a = extended(a, is_signed);
    b = extended(b, is_signed);
    LLVMValueRef result = NULL;
    for (unsigned i = 0, count = limb_count(a.bits); i < count; i++) {
        LLVMValueRef here = compare(a.limbs[i], i + 1 == count ? predicate : without_sign, b.limbs[i]);
        result = result ? choose(compare(a.limbs[i], LLVMIntEQ, b.limbs[i]), result, here) : here;
    }
    return result;
}

// Drivers differ on the narrow forms and on zero, so only these two are asked of them.
static LLVMValueRef count_ones(LLVMValueRef limb) {
    return call_named(format("llvm.ctpop.i%u", width_of(limb)), LLVMTypeOf(limb), VALUES(limb));
}

static LLVMValueRef count_leading_zeros(LLVMValueRef limb) {
    return call_named(format("llvm.ctlz.i%u", width_of(limb)), LLVMTypeOf(limb), VALUES(limb, LLVMConstNull(ir.i1)));
}

integer integer_count_bits(const char *operation, integer x) {
    if (equals(operation, "cttz")) {
        integer one = integer_resize(integer_from(int32(1)), x.bits, false), below = integer_operate(LLVMSub, x, one);
        x = integer_operate(LLVMXor, below, integer_operate(LLVMAnd, below, x));
    }
    unsigned width = limb_width(x.bits) < 32 ? 32 : limb_width(x.bits);
    LLVMValueRef total = LLVMConstNull(integer_type(width));
    for (unsigned i = 0; i < limb_count(x.bits); i++) {
        LLVMValueRef limb = resize(x.limbs[i], width, false);
        if (equals(operation, "ctlz"))
            total =
                add(count_leading_zeros(limb), choose(compare(limb, LLVMIntEQ, like(limb, 0)), total, like(limb, 0)));
        else
            total = add(count_ones(limb), total);
    }
    if (equals(operation, "ctlz")) total = subtract(total, like(total, limb_count(x.bits) * width - x.bits));
    return integer_resize(integer_from(total), x.bits, false);
}

static unsigned piece_bytes(unsigned offset, unsigned bits, unsigned alignment) {
    unsigned bytes = alignment_at(alignment_at(LIMB_BITS / 8, alignment), offset);
    while (offset + bytes > (bits + 7) / 8) bytes /= 2;
    return bytes;
}

integer integer_load(LLVMValueRef address, unsigned bits, unsigned alignment, bool is_volatile) {
    integer x = zero(bits);
    for (unsigned offset = 0, bytes; 8 * offset < bits; offset += bytes) {
        bytes = piece_bytes(offset, bits, alignment);
        LLVMValueRef piece = load_at(integer_type(8 * bytes), address, offset, bytes), *limb = &x.limbs[offset / 8];
        LLVMSetVolatile(piece, is_volatile);
        *limb = either(shift_left(resize(piece, width_of(*limb), false), like(*limb, (int64_t)offset % 8 * 8)), *limb);
    }
    return with_spare_bits_cleared(x);
}

void integer_store(integer x, LLVMValueRef address, unsigned alignment, bool is_volatile) {
    for (unsigned offset = 0, bytes; 8 * offset < x.bits; offset += bytes) {
        bytes = piece_bytes(offset, x.bits, alignment);
        LLVMValueRef limb = x.limbs[offset / 8];
        LLVMValueRef piece = resize(shift_right(limb, like(limb, (int64_t)offset % 8 * 8)), 8 * bytes, false);
        LLVMSetVolatile(store_at(piece, address, offset, bytes), is_volatile);
    }
}
