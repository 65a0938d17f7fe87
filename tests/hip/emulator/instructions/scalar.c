// Scalar arithmetic. In an expression, `flag` is SCC.
#include "../complaint.h"
#include "../values.h"
#include "../wave.h"

enum {
    PLAIN = 0,
    TESTS_RESULT = 1 << 0, // SCC tells whether the result is not 0
    UPDATES = 1 << 1,      // `a` is the destination
    SAVES_EXEC = 1 << 2,   // `b` is EXEC, which goes to the destination and is replaced by the result
};

static bool bind_scalar(instruction *made) {
    const opcode *of = made->opcode;
    operand_roles *roles = made->passes;
    const operand *next = made->operands;
    if (of->result_type != TYPE_none) roles->destination = *next++;
    roles->sources[0] = of->traits & UPDATES ? roles->destination : as_source(*next++, of->source_types[0]);
    if (of->traits & SAVES_EXEC)
        roles->sources[1] = (operand){SGPR, EXEC, .words = 2};
    else if (of->source_types[1] != TYPE_none)
        roles->sources[1] = as_source(*next++, of->source_types[1]);
    return next == made->operands + made->operand_count || complain("'%s' has unexpected operands", made->text);
}

static void execute_scalar(wave *in, const instruction *what) {
    const opcode *of = what->opcode;
    const operand_roles *roles = what->passes;
    u64 a = read_scalar(in, &roles->sources[0]), b = read_scalar(in, &roles->sources[1]), result;
    lane_values values = {&a, &b, &b, &result, 0, 1, in->scc};
    of->compute(&values);
    in->scc = of->traits & TESTS_RESULT ? (result & low_bits(width_of(of->result_type))) != 0 : values.flags;
    if (of->result_type != TYPE_none) write_scalar(in, &roles->destination, of->traits & SAVES_EXEC ? b : result);
    if (of->traits & SAVES_EXEC) write_pair(in, EXEC, result);
}

static u64 with_carry(u64 sum, bool *carry) {
    *carry = sum >> 32 != 0;
    return sum;
}

static i64 with_overflow(i64 sum, bool *overflows) {
    *overflows = sum != (i32)sum;
    return sum;
}

// SCALAR(name, result type, types of a and b, traits, expression)
#define SCALAR(name, D, A, B, its_traits, ...)                                                     \
    COMPUTE(name, D, A, B, none, true, __VA_ARGS__)                                                \
    OPCODE(name, .bind = bind_scalar, .execute = execute_scalar, COMPUTED_BY(name, D, A, B, none), \
           .traits = (its_traits))

// clang-format off
SCALAR(s_add_u32,       u32, u32, u32, PLAIN, with_carry((u64)a + b, &flag))
SCALAR(s_sub_u32,       u32, u32, u32, PLAIN, with_carry((u64)a - b, &flag))
SCALAR(s_addc_u32,      u32, u32, u32, PLAIN, with_carry((u64)a + b + flag, &flag))
SCALAR(s_subb_u32,      u32, u32, u32, PLAIN, with_carry((u64)a - b - flag, &flag))
SCALAR(s_lshl1_add_u32, u32, u32, u32, PLAIN, with_carry(((u64)a << 1) + b, &flag))
SCALAR(s_lshl2_add_u32, u32, u32, u32, PLAIN, with_carry(((u64)a << 2) + b, &flag))
SCALAR(s_lshl3_add_u32, u32, u32, u32, PLAIN, with_carry(((u64)a << 3) + b, &flag))
SCALAR(s_lshl4_add_u32, u32, u32, u32, PLAIN, with_carry(((u64)a << 4) + b, &flag))
SCALAR(s_add_i32,       i32, i32, i32, PLAIN, with_overflow((i64)a + b, &flag))
SCALAR(s_sub_i32,       i32, i32, i32, PLAIN, with_overflow((i64)a - b, &flag))
SCALAR(s_addk_i32,      i32, i32, i16, UPDATES, with_overflow((i64)a + b, &flag))
SCALAR(s_mulk_i32,      i32, i32, i16, UPDATES, (i64)a * b)
SCALAR(s_mul_i32,       i32, i32, i32, PLAIN, (i64)a * b)
SCALAR(s_mul_hi_i32,    i32, i32, i32, PLAIN, (i64)a * b >> 32)
SCALAR(s_mul_hi_u32,    u32, u32, u32, PLAIN, (u64)a * b >> 32)
SCALAR(s_min_i32,       i32, i32, i32, PLAIN, (flag = a < b) ? a : b)
SCALAR(s_min_u32,       u32, u32, u32, PLAIN, (flag = a < b) ? a : b)
SCALAR(s_max_i32,       i32, i32, i32, PLAIN, (flag = a > b) ? a : b)
SCALAR(s_max_u32,       u32, u32, u32, PLAIN, (flag = a > b) ? a : b)
SCALAR(s_abs_i32,       i32, i32, none, TESTS_RESULT, a < 0 ? -(i64)a : a)
SCALAR(s_absdiff_i32,   u32, u32, u32, TESTS_RESULT, (i32)(a - b) < 0 ? b - a : a - b)
SCALAR(s_movk_i32,      i32, i16, none, PLAIN, a)
SCALAR(s_cmovk_i32,     i32, i32, i16, UPDATES, flag ? b : a)
SCALAR(s_sext_i32_i8,   i32, u32, none, PLAIN, sign_extend(a, 8))
SCALAR(s_sext_i32_i16,  i32, u32, none, PLAIN, sign_extend(a, 16))
SCALAR(s_flbit_i32,     i32, i32, none, PLAIN, leading_zeros((u32)(a ^ a >> 31), 32))
SCALAR(s_flbit_i32_i64, i32, i64, none, PLAIN, leading_zeros((u64)(a ^ a >> 63), 64))
SCALAR(s_pack_ll_b32_b16, u32, u32, u32, PLAIN, (a & 0xffff) | b << 16)
SCALAR(s_pack_lh_b32_b16, u32, u32, u32, PLAIN, (a & 0xffff) | (b & 0xffff0000))
SCALAR(s_pack_hh_b32_b16, u32, u32, u32, PLAIN, a >> 16 | (b & 0xffff0000))

#define LOGIC(name, ...)                                           \
    SCALAR(s_##name##_b32, u32, u32, u32, TESTS_RESULT, __VA_ARGS__) \
    SCALAR(s_##name##_b64, u64, u64, u64, TESTS_RESULT, __VA_ARGS__) \
    SCALAR(s_##name##_saveexec_b64, u64, u64, u64, TESTS_RESULT | SAVES_EXEC, __VA_ARGS__)
LOGIC(and,   a & b)
LOGIC(or,    a | b)
LOGIC(xor,   a ^ b)
LOGIC(andn2, a & ~b)
LOGIC(orn2,  a | ~b)
LOGIC(nand,  ~(a & b))
LOGIC(nor,   ~(a | b))
LOGIC(xnor,  ~(a ^ b))

#define BITS(n)                                                                                           \
    SCALAR(s_mov_b##n,       u##n, u##n, none, PLAIN, a)                                                  \
    SCALAR(s_cmov_b##n,      u##n, u##n, u##n, UPDATES, flag ? b : a)                                     \
    SCALAR(s_cselect_b##n,   u##n, u##n, u##n, PLAIN, flag ? a : b)                                       \
    SCALAR(s_not_b##n,       u##n, u##n, none, TESTS_RESULT, ~a)                                          \
    SCALAR(s_lshl_b##n,      u##n, u##n, u32,  TESTS_RESULT, a << b % n)                                  \
    SCALAR(s_lshr_b##n,      u##n, u##n, u32,  TESTS_RESULT, a >> b % n)                                  \
    SCALAR(s_ashr_i##n,      i##n, i##n, u32,  TESTS_RESULT, a >> b % n)                                  \
    SCALAR(s_bfe_u##n,       u##n, u##n, u32,  TESTS_RESULT, unsigned_field(a, b % n, b >> 16 & 127))     \
    SCALAR(s_bfe_i##n,       i##n, i##n, u32,  TESTS_RESULT, signed_field(a, b % n, b >> 16 & 127))       \
    SCALAR(s_bfm_b##n,       u##n, u32,  u32,  PLAIN, low_bits(a % n) << b % n)                           \
    SCALAR(s_brev_b##n,      u##n, u##n, none, PLAIN, reverse_bits(a, n))                                 \
    SCALAR(s_bitset0_b##n,   u##n, u##n, u32,  UPDATES, a & ~((u64)1 << b % n))                           \
    SCALAR(s_bitset1_b##n,   u##n, u##n, u32,  UPDATES, a | (u64)1 << b % n)                              \
    SCALAR(s_bitcmp0_b##n,   none, u##n, u32,  PLAIN, flag = !(a >> b % n & 1))                           \
    SCALAR(s_bitcmp1_b##n,   none, u##n, u32,  PLAIN, flag = a >> b % n & 1)                              \
    SCALAR(s_bcnt0_i32_b##n, i32,  u##n, none, TESTS_RESULT, n - __builtin_popcountll(a))                 \
    SCALAR(s_bcnt1_i32_b##n, i32,  u##n, none, TESTS_RESULT, __builtin_popcountll(a))                     \
    SCALAR(s_ff0_i32_b##n,   i32,  u##n, none, PLAIN, trailing_zeros(~a))                                 \
    SCALAR(s_ff1_i32_b##n,   i32,  u##n, none, PLAIN, trailing_zeros(a))                                  \
    SCALAR(s_flbit_i32_b##n, i32,  u##n, none, PLAIN, leading_zeros(a, n))
BITS(32)
BITS(64)

#define COMPARE(name, condition)                                          \
    SCALAR(s_cmp_##name##_i32,  none, i32, i32, PLAIN, flag = (condition)) \
    SCALAR(s_cmp_##name##_u32,  none, u32, u32, PLAIN, flag = (condition)) \
    SCALAR(s_cmpk_##name##_i32, none, i32, i16, PLAIN, flag = (condition)) \
    SCALAR(s_cmpk_##name##_u32, none, u32, u16, PLAIN, flag = (condition))
COMPARE(eq, a == b)
COMPARE(lg, a != b)
COMPARE(lt, a < b)
COMPARE(le, a <= b)
COMPARE(gt, a > b)
COMPARE(ge, a >= b)
SCALAR(s_cmp_eq_u64, none, u64, u64, PLAIN, flag = a == b)
SCALAR(s_cmp_lg_u64, none, u64, u64, PLAIN, flag = a != b)
