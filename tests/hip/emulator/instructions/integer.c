// Vector instructions on integers and bits.
#include "../vector.h"

static u32 with_carry(u64 sum, bool *carry) {
    *carry = sum >> 32 != 0;
    return (u32)sum;
}

static u64 add_signed(i64 a, i64 b, bool *overflows) {
    i64 sum;
    *overflows = __builtin_add_overflow(a, b, &sum);
    return (u64)sum;
}

static u32 permute_bytes(u64 bytes, u32 selectors) {
    u32 result = 0;
    for (unsigned i = 0; i < 32; i += 8) {
        u32 selector = selectors >> i & 255, byte = selector == 12 ? 0 : 255;
        if (selector < 8) byte = bytes >> 8 * selector & 255;
        if (selector >= 8 && selector < 12) byte = (bytes >> (16 * (selector - 8) + 15) & 1) * 255;
        result |= byte << i;
    }
    return result;
}

static i64 dot(u32 a, u32 b, unsigned width, bool is_signed) {
    i64 sum = 0;
    for (unsigned i = 0; i < 32; i += width)
        sum += is_signed ? signed_field(a, i, width) * signed_field(b, i, width)
                         : (i64)(unsigned_field(a, i, width) * unsigned_field(b, i, width));
    return sum;
}

static i64 median(i64 a, i64 b, i64 c) { return MAX(MIN(a, b), MIN(MAX(a, b), c)); }
static i64 least(i64 a, i64 b, i64 c) { return MIN(MIN(a, b), c); }
static i64 greatest(i64 a, i64 b, i64 c) { return MAX(MAX(a, b), c); }

#define U24(x) ((u64)(x) & 0xffffff)
#define I24(x) sign_extend((u64)(x), 24)

// clang-format off
UNARY(v_mov_b32,           u32, a)
UNARY(v_mov_b64,           u64, a)
UNARY(v_accvgpr_read_b32,  u32, a)
UNARY(v_accvgpr_write_b32, u32, a)
UNARY(v_accvgpr_mov_b32,   u32, a)
VECTOR(v_pk_mov_b32,  u32, u32, u32, none, MOVES_PAIR, a)
VECTOR(v_cndmask_b32, u32, u32, u32, none, READS_FLAG, flag ? b : a)

VECTOR(v_add_u32,    u32, u32, u32, none, SATURATES, (i64)a + b)
VECTOR(v_sub_u32,    u32, u32, u32, none, SATURATES, (i64)a - b)
VECTOR(v_subrev_u32, u32, u32, u32, none, SATURATES, (i64)b - a)
VECTOR(v_add_i32,    i32, i32, i32, none, SATURATES, (i64)a + b)
VECTOR(v_sub_i32,    i32, i32, i32, none, SATURATES, (i64)a - b)
VECTOR(v_add_u16,    u16, u16, u16, none, SATURATES, a + b)
VECTOR(v_sub_u16,    u16, u16, u16, none, SATURATES, a - b)
VECTOR(v_subrev_u16, u16, u16, u16, none, SATURATES, b - a)
VECTOR(v_add_i16,    i16, i16, i16, none, SATURATES | KEEPS_HALF, a + b)
VECTOR(v_sub_i16,    i16, i16, i16, none, SATURATES | KEEPS_HALF, a - b)
VECTOR(v_add_co_u32,     u32, u32, u32, none, SETS_FLAG, with_carry((u64)a + b, &flag))
VECTOR(v_sub_co_u32,     u32, u32, u32, none, SETS_FLAG, with_carry((u64)a - b, &flag))
VECTOR(v_subrev_co_u32,  u32, u32, u32, none, SETS_FLAG, with_carry((u64)b - a, &flag))
VECTOR(v_addc_co_u32,    u32, u32, u32, none, SETS_FLAG | READS_FLAG, with_carry((u64)a + b + flag, &flag))
VECTOR(v_subb_co_u32,    u32, u32, u32, none, SETS_FLAG | READS_FLAG, with_carry((u64)a - b - flag, &flag))
VECTOR(v_subbrev_co_u32, u32, u32, u32, none, SETS_FLAG | READS_FLAG, with_carry((u64)b - a - flag, &flag))
TERNARY(v_add3_u32,     u32, a + b + c)
TERNARY(v_xad_u32,      u32, (a ^ b) + c)
TERNARY(v_sad_u32,      u32, MAX(a, b) - MIN(a, b) + c)
TERNARY(v_add_lshl_u32, u32, (a + b) << (c & 31))
TERNARY(v_lshl_add_u32, u32, (a << (b & 31)) + c)
VECTOR(v_lshl_add_u64,  u64, u64, u32, u64, PLAIN, (a << (b & 7)) + c)

BINARY(v_mul_lo_u16,     u16, (u64)a * b)
BINARY(v_mul_lo_u32,     u32, (u64)a * b)
BINARY(v_mul_hi_u32,     u32, (u64)a * b >> 32)
BINARY(v_mul_hi_i32,     i32, (i64)a * b >> 32)
BINARY(v_mul_u32_u24,    u32, U24(a) * U24(b))
BINARY(v_mul_i32_i24,    i32, I24(a) * I24(b))
BINARY(v_mul_hi_u32_u24, u32, U24(a) * U24(b) >> 32)
BINARY(v_mul_hi_i32_i24, i32, I24(a) * I24(b) >> 32)
TERNARY(v_mad_u32_u24,    u32, U24(a) * U24(b) + c)
TERNARY(v_mad_i32_i24,    i32, I24(a) * I24(b) + c)
TERNARY(v_mad_legacy_u16, u16, (i64)a * b + c)
TERNARY(v_mad_legacy_i16, i16, (i64)a * b + c)
VECTOR(v_mad_u16,      u16, u16, u16, u16, SATURATES | KEEPS_HALF, (i64)a * b + c)
VECTOR(v_mad_i16,      i16, i16, i16, i16, SATURATES | KEEPS_HALF, (i64)a * b + c)
VECTOR(v_mad_u32_u16,  u32, u16, u16, u32, SATURATES, (i64)a * b + c)
VECTOR(v_mad_i32_i16,  i32, i16, i16, i32, SATURATES, (i64)a * b + c)
VECTOR(v_mad_u64_u32,  u64, u32, u32, u64, SETS_FLAG, flag = (u64)a * b + c < c, (u64)a * b + c)
VECTOR(v_mad_i64_i32,  i64, i32, i32, i64, SETS_FLAG, add_signed((i64)a * b, c, &flag))
VECTOR(v_dot4_u32_u8,  u32, u32, u32, u32, SATURATES, dot(a, b, 8, false) + c)
VECTOR(v_dot4_i32_i8,  i32, u32, u32, i32, SATURATES, dot(a, b, 8, true) + c)
VECTOR(v_dot4c_i32_i8, i32, u32, u32, i32, ACCUMULATES, dot(a, b, 8, true) + c)
VECTOR(v_dot2_u32_u16, u32, u32, u32, u32, SATURATES, dot(a, b, 16, false) + c)
VECTOR(v_dot2_i32_i16, i32, u32, u32, i32, SATURATES, dot(a, b, 16, true) + c)

#define EXTREMES(T, traits)                                   \
    BINARY(v_min_##T, T, MIN(a, b))                           \
    BINARY(v_max_##T, T, MAX(a, b))                           \
    VECTOR(v_min3_##T, T, T, T, T, traits, least(a, b, c))    \
    VECTOR(v_max3_##T, T, T, T, T, traits, greatest(a, b, c)) \
    VECTOR(v_med3_##T, T, T, T, T, traits, median(a, b, c))
EXTREMES(u16, KEEPS_HALF)
EXTREMES(i16, KEEPS_HALF)
EXTREMES(u32, PLAIN)
EXTREMES(i32, PLAIN)

UNARY(v_not_b32,   u32, ~a)
BINARY(v_and_b32,  u32, a & b)
BINARY(v_or_b32,   u32, a | b)
BINARY(v_xor_b32,  u32, a ^ b)
BINARY(v_xnor_b32, u32, ~(a ^ b))
TERNARY(v_or3_b32,     u32, a | b | c)
TERNARY(v_and_or_b32,  u32, (a & b) | c)
TERNARY(v_lshl_or_b32, u32, a << (b & 31) | c)
TERNARY(v_bfi_b32,     u32, (a & b) | (~a & c))

BINARY(v_lshlrev_b16, u16, (u32)b << (a & 15))
BINARY(v_lshrrev_b16, u16, b >> (a & 15))
BINARY(v_ashrrev_i16, i16, b >> (a & 15))
BINARY(v_lshlrev_b32, u32, b << (a & 31))
BINARY(v_lshrrev_b32, u32, b >> (a & 31))
BINARY(v_ashrrev_i32, i32, b >> (a & 31))
VECTOR(v_lshlrev_b64, u64, u32, u64, none, PLAIN, b << (a & 63))
VECTOR(v_lshrrev_b64, u64, u32, u64, none, PLAIN, b >> (a & 63))
VECTOR(v_ashrrev_i64, i64, u32, i64, none, PLAIN, b >> (a & 63))
TERNARY(v_alignbit_b32,  u32, ((u64)a << 32 | b) >> (c & 31))
TERNARY(v_alignbyte_b32, u32, ((u64)a << 32 | b) >> 8 * (c & 3))
TERNARY(v_perm_b32,      u32, permute_bytes((u64)a << 32 | b, c))
TERNARY(v_bfe_u32,       u32, unsigned_field(a, b & 31, c & 31))
TERNARY(v_bfe_i32,       i32, signed_field(a, b & 31, c & 31))
BINARY(v_bfm_b32,        u32, low_bits(a & 31) << (b & 31))
BINARY(v_cvt_pk_u16_u32, u32, MIN(a, UINT16_MAX) | MIN(b, UINT16_MAX) << 16)
BINARY(v_cvt_pk_i16_i32, i32, (u16)median(a, INT16_MIN, INT16_MAX) | (u64)median(b, INT16_MIN, INT16_MAX) << 16)

UNARY(v_bfrev_b32, u32, reverse_bits(a, 32))
UNARY(v_ffbh_u32,  u32, leading_zeros(a, 32))
UNARY(v_ffbh_i32,  i32, leading_zeros((u32)(a ^ a >> 31), 32))
UNARY(v_ffbl_b32,  u32, trailing_zeros(a))
BINARY(v_bcnt_u32_b32,     u32, (u32)__builtin_popcount(a) + b)
BINARY(v_mbcnt_lo_u32_b32, u32, (u32)__builtin_popcountll(a & low_bits((unsigned)lane)) + b)
BINARY(v_mbcnt_hi_u32_b32, u32, (u32)__builtin_popcountll((u64)a << 32 & low_bits((unsigned)lane)) + b)
