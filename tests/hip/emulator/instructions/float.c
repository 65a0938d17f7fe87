// Vector instructions on floating-point numbers, in IEEE mode with subnormals kept.
#include "../vector.h"

#include <float.h>

// A NaN loses, and -0 is less than 0.
static double lesser(double a, double b) { return a < b || isnan(b) || (a == b && signbit(a)) ? a : b; }
static double greater(double a, double b) { return a > b || isnan(b) || (a == b && !signbit(a)) ? a : b; }

static double median(double a, double b, double c) {
    if (isnan(a) || isnan(b) || isnan(c)) return lesser(lesser(a, b), c);
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

static double fraction(double a, double below_one) { return isfinite(a) ? fmin(a - floor(a), below_one) : NAN; }
static double mantissa(double a) { return frexp(a, &(int){0}); }
static int exponent(double a) { return isfinite(a) && a != 0 ? ilogb(a) + 1 : 0; }

// Conversions saturate, and make 0 of a NaN.
static i64 to_integer(double a, double least, double most) { return isnan(a) ? 0 : (i64)MAX(least, MIN(a, most)); }

static u64 half_towards_zero(f32 a) { return from_f16(a) - (fabs(as_f16(from_f16(a))) > fabsf(a)); }

// The approximations on f32 take and give no subnormals.
static f32 flush(double a) { return fabs(a) < FLT_MIN ? copysignf(0, (f32)a) : (f32)a; }

// Of a number of turns. Beyond 256 of them, the hardware takes none.
static double angle_of(f32 turns) { return isfinite(turns) && fabsf(turns) > 256 ? 0 : 2 * M_PI * remainder(turns, 1); }

// clang-format off
#define ARITHMETIC(T, below_one)                           \
    BINARY(v_add_##T, T, a + b)                            \
    BINARY(v_mul_##T, T, a * b)                            \
    BINARY(v_min_##T, T, (T)lesser(a, b))                  \
    BINARY(v_max_##T, T, (T)greater(a, b))                 \
    UNARY(v_floor_##T, T, (T)floor((double)a))             \
    UNARY(v_ceil_##T,  T, (T)ceil((double)a))              \
    UNARY(v_trunc_##T, T, (T)trunc((double)a))             \
    UNARY(v_rndne_##T, T, (T)rint((double)a))              \
    UNARY(v_fract_##T, T, (T)fraction(a, below_one))       \
    UNARY(v_frexp_mant_##T, T, (T)mantissa(a))
ARITHMETIC(f16, 1 - 0x1p-11)
ARITHMETIC(f32, 1 - 0x1p-24)
ARITHMETIC(f64, 1 - 0x1p-53)

#define NARROW_ARITHMETIC(T, traits)                                     \
    BINARY(v_sub_##T, T, a - b)                                          \
    BINARY(v_subrev_##T, T, b - a)                                       \
    VECTOR(v_min3_##T, T, T, T, T, traits, (T)lesser(lesser(a, b), c))   \
    VECTOR(v_max3_##T, T, T, T, T, traits, (T)greater(greater(a, b), c)) \
    VECTOR(v_med3_##T, T, T, T, T, traits, (T)median(a, b, c))
NARROW_ARITHMETIC(f16, KEEPS_HALF)
NARROW_ARITHMETIC(f32, PLAIN)

TERNARY(v_fma_f32,        f32, fmaf(a, b, c))
TERNARY(v_fmamk_f32,      f32, fmaf(a, b, c))
TERNARY(v_fmaak_f32,      f32, fmaf(a, b, c))
TERNARY(v_fma_f64,        f64, fma(a, b, c))
TERNARY(v_fma_legacy_f16, f16, fma(a, b, c))
VECTOR(v_fma_f16,       f16, f16, f16, f16, KEEPS_HALF, fma(a, b, c))
VECTOR(v_fmac_f32,      f32, f32, f32, f32, ACCUMULATES, fmaf(a, b, c))
VECTOR(v_fmac_f64,      f64, f64, f64, f64, ACCUMULATES, fma(a, b, c))
VECTOR(v_fma_mix_f32,   f32, f32, f32, f32, MIXES, fmaf(a, b, c))
VECTOR(v_fma_mixlo_f16, f16, f32, f32, f32, MIXES | KEEPS_HALF, fmaf(a, b, c))
VECTOR(v_fma_mixhi_f16, f16, f32, f32, f32, MIXES | KEEPS_HALF | TO_HIGH_HALF, fmaf(a, b, c))

VECTOR(v_ldexp_f16, f16, f16, i16, none, PLAIN, ldexp(a, b))
VECTOR(v_ldexp_f32, f32, f32, i32, none, PLAIN, ldexpf(a, b))
VECTOR(v_ldexp_f64, f64, f64, i32, none, PLAIN, ldexp(a, b))
VECTOR(v_pack_b32_f16,      u32, u16, u16, none, PLAIN, a | (u32)b << 16)
VECTOR(v_cvt_pkrtz_f16_f32, u32, f32, f32, none, PLAIN, half_towards_zero(a) | half_towards_zero(b) << 16)

// The hardware's errors in these are not published, so here they have none but rounding.
UNARY(v_rcp_f16,       f16, 1 / a)
UNARY(v_rsq_f16,       f16, 1 / sqrt(a))
UNARY(v_sqrt_f16,      f16, sqrt(a))
UNARY(v_exp_f16,       f16, exp2(a))
UNARY(v_log_f16,       f16, log2(a))
UNARY(v_rcp_f32,       f32, flush(1.0 / flush(a)))
UNARY(v_rcp_iflag_f32, f32, flush(1.0 / flush(a)))
UNARY(v_rsq_f32,       f32, flush(1 / sqrt((double)flush(a))))
UNARY(v_sqrt_f32,      f32, sqrtf(flush(a)))
UNARY(v_exp_f32,       f32, flush(exp2((double)a)))
UNARY(v_log_f32,       f32, log2f(flush(a)))
UNARY(v_sin_f32,       f32, flush(sin(angle_of(a))))
UNARY(v_cos_f32,       f32, flush(cos(angle_of(a))))
UNARY(v_rcp_f64,       f64, 1 / a)
UNARY(v_rsq_f64,       f64, 1 / sqrt(a))
UNARY(v_sqrt_f64,      f64, sqrt(a))

#define CONVERT(name, D, A, ...) VECTOR(name, D, A, none, none, PLAIN, __VA_ARGS__)
CONVERT(v_cvt_f16_f32, f16, f32, a)
CONVERT(v_cvt_f16_i16, f16, i16, a)
CONVERT(v_cvt_f16_u16, f16, u16, a)
CONVERT(v_cvt_f32_f16, f32, f16, (f32)a)
CONVERT(v_cvt_f32_f64, f32, f64, (f32)a)
CONVERT(v_cvt_f32_i32, f32, i32, (f32)a)
CONVERT(v_cvt_f32_u32, f32, u32, (f32)a)
CONVERT(v_cvt_f64_f32, f64, f32, a)
CONVERT(v_cvt_f64_i32, f64, i32, a)
CONVERT(v_cvt_f64_u32, f64, u32, a)
CONVERT(v_cvt_f32_ubyte0, f32, u32, (f32)(a & 255))
CONVERT(v_cvt_f32_ubyte1, f32, u32, (f32)(a >> 8 & 255))
CONVERT(v_cvt_f32_ubyte2, f32, u32, (f32)(a >> 16 & 255))
CONVERT(v_cvt_f32_ubyte3, f32, u32, (f32)(a >> 24))
CONVERT(v_cvt_i16_f16, i16, f16, to_integer(a, INT16_MIN, INT16_MAX))
CONVERT(v_cvt_u16_f16, u16, f16, to_integer(a, 0, UINT16_MAX))
CONVERT(v_cvt_i32_f32, i32, f32, to_integer(a, INT32_MIN, INT32_MAX))
CONVERT(v_cvt_u32_f32, u32, f32, to_integer(a, 0, UINT32_MAX))
CONVERT(v_cvt_i32_f64, i32, f64, to_integer(a, INT32_MIN, INT32_MAX))
CONVERT(v_cvt_u32_f64, u32, f64, to_integer(a, 0, UINT32_MAX))
CONVERT(v_cvt_flr_i32_f32,   i32, f32, to_integer(floorf(a), INT32_MIN, INT32_MAX))
CONVERT(v_frexp_exp_i16_f16, i16, f16, exponent(a))
CONVERT(v_frexp_exp_i32_f32, i32, f32, exponent(a))
CONVERT(v_frexp_exp_i32_f64, i32, f64, exponent(a))
