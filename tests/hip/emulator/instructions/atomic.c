// Atomics. In an expression, `a` is in memory, `b` is the operand, and `c` is what a swap compares with.
#include "../access.h"

enum { RETURNS = FIRST_FREE_TRAIT, COMPARES = FIRST_FREE_TRAIT << 1 };

// Outside local memory, sc0 asks for the old value, and a swap has its two operands in one range of registers.
static bool bind_atomic(instruction *made) {
    unsigned traits = made->opcode->traits, words = made->opcode->bytes / 4;
    bool is_local = space_of(made) == LOCAL, returns = is_local ? traits & RETURNS : take_modifier(made, "sc0") != NULL;
    if (!bind_access(made, returns, is_local && traits & COMPARES ? 2 : 1)) return false;
    if (!(traits & COMPARES)) return true;
    operand *sources = made->passes->sources;
    unsigned stored = sources[is_local].index, compared = sources[0].index + (is_local ? 0 : words);
    sources[0] = (operand){VGPR, stored, .words = words};
    sources[1] = (operand){VGPR, compared, .words = words};
    return true;
}

// The host's threads may use the same memory meanwhile.
static bool replace(void *place, unsigned bytes, u64 *old, u64 with) {
    if (bytes == 8)
        return __atomic_compare_exchange_n((u64 *)place, old, with, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    u32 seen = (u32)*old;
    bool is_done =
        __atomic_compare_exchange_n((u32 *)place, &seen, (u32)with, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    *old = seen;
    return is_done;
}

static void execute_atomic(wave *in, const instruction *what) {
    const operand_roles *roles = what->passes;
    unsigned bytes = what->opcode->bytes;
    FOR_EACH_LANE (lane, read_pair(in, EXEC)) {
        u64 address = address_in_lane(in, what, lane) + what->offsets[0];
        if (address % bytes) fault(in, STRAY_ADDRESS, "lane %lu uses the unaligned address %#lx", lane, address);
        if (address >> 32 == SCRATCH_APERTURE >> 32) fault(in, STRAY_ADDRESS, "scratch memory has no atomics");
        char *place = resolve_address(in, space_of(what), lane, address, bytes, true);
        u64 old = 0, b = read_lane(in, &roles->sources[0], lane), c = read_lane(in, &roles->sources[1], lane), result;
        do what->opcode->compute(&(lane_values){&old, &b, &c, &result, .end = 1});
        while (!replace(place, bytes, &old, result));
        for (unsigned word = 0; word < roles->destination.words; word++)
            in->vgprs[roles->destination.index + word][lane] = (u32)(old >> 32 * word);
    }
}

static u64 add_halves(u32 a, u32 b) {
    return from_f16(as_f16(a) + as_f16(b)) | from_f16(as_f16(a >> 16) + as_f16(b >> 16)) << 16;
}

#define FORM(name, computed, T, its_traits)                                                                         \
    OPCODE(name, .bind = bind_atomic, .execute = execute_atomic, .compute = compute_##computed, .bytes = sizeof(T), \
           .traits = (its_traits))
#define IN_LOCAL(name, suffix, T, traits, ...)                       \
    COMPUTE(name##_##suffix, T, T, T, T, false, __VA_ARGS__)         \
    FORM(ds_##name##_##suffix, name##_##suffix, T, LOCAL | (traits)) \
    FORM(ds_##name##_rtn_##suffix, name##_##suffix, T, LOCAL | RETURNS | (traits))

// ATOMIC(name in global memory, name and suffix in local memory, type, traits, expression)
#define ATOMIC(global_name, name, suffix, T, traits, ...)                    \
    IN_LOCAL(name, suffix, T, traits, __VA_ARGS__)                           \
    FORM(global_atomic_##global_name, name##_##suffix, T, GLOBAL | (traits)) \
    FORM(flat_atomic_##global_name, name##_##suffix, T, FLAT | (traits))
#define INTEGERS(global_name, name, letter, sign, traits, ...)           \
    ATOMIC(global_name, name, letter##32, sign##32, traits, __VA_ARGS__) \
    ATOMIC(global_name##_x2, name, letter##64, sign##64, traits, __VA_ARGS__)

// clang-format off
INTEGERS(swap,    wrxchg, b, u, 0, b)
INTEGERS(cmpswap, cmpst,  b, u, COMPARES, a == c ? b : a)
INTEGERS(add,     add,    u, u, 0, a + b)
INTEGERS(sub,     sub,    u, u, 0, a - b)
INTEGERS(and,     and,    b, u, 0, a & b)
INTEGERS(or,      or,     b, u, 0, a | b)
INTEGERS(xor,     xor,    b, u, 0, a ^ b)
INTEGERS(umin,    min,    u, u, 0, MIN(a, b))
INTEGERS(umax,    max,    u, u, 0, MAX(a, b))
INTEGERS(smin,    min,    i, i, 0, MIN(a, b))
INTEGERS(smax,    max,    i, i, 0, MAX(a, b))
INTEGERS(inc,     inc,    u, u, 0, a >= b ? 0 : a + 1)
INTEGERS(dec,     dec,    u, u, 0, a == 0 || a > b ? b : a - 1)
ATOMIC(add_f32,    add,    f32, f32, 0, a + b)
ATOMIC(add_f64,    add,    f64, f64, 0, a + b)
ATOMIC(min_f64,    min,    f64, f64, 0, fmin(a, b))
ATOMIC(max_f64,    max,    f64, f64, 0, fmax(a, b))
ATOMIC(pk_add_f16, pk_add, f16, u32, 0, add_halves(a, b))
IN_LOCAL(min, f32, f32, 0, fminf(a, b))
IN_LOCAL(max, f32, f32, 0, fmaxf(a, b))
