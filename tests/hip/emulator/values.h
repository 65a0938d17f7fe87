// The types that the tables of instructions compute in, and their bits in registers.
#pragma once

#include "instruction.h"

#include <math.h>
#include <string.h>

typedef uint16_t u16;
typedef int16_t i16;
typedef uint32_t u32;
typedef int32_t i32;
typedef uint64_t u64, none;
typedef int64_t i64;
typedef double f16; // exact for sums and products, so that a result is rounded once
typedef float f32;
typedef double f64;

// An integer result is cut to size only when it is written, so that `clamp` can see an overflow.
#define INTEGER_TYPE(type)                                        \
    static inline type as_##type(u64 bits) { return (type)bits; } \
    static inline u64 from_##type(u64 value) { return value; }
#define FLOAT_TYPE(type, stored, integer)       \
    static inline type as_##type(u64 bits) {    \
        return (union {                         \
                   integer i;                   \
                   stored f;                    \
               }){.i = (integer)bits}           \
            .f;                                 \
    }                                           \
    static inline u64 from_##type(type value) { \
        return (union {                         \
                   integer i;                   \
                   stored f;                    \
               }){.f = (stored)value}           \
            .i;                                 \
    }

// clang-format off
INTEGER_TYPE(none) INTEGER_TYPE(u16) INTEGER_TYPE(i16) INTEGER_TYPE(u32) INTEGER_TYPE(i32) INTEGER_TYPE(u64)
INTEGER_TYPE(i64) FLOAT_TYPE(f16, _Float16, u16) FLOAT_TYPE(f32, float, u32) FLOAT_TYPE(f64, double, u64)

static inline u64 low_bits(unsigned width) { return width >= 64 ? UINT64_MAX : ((u64)1 << width) - 1; }
// clang-format on

static inline i64 sign_extend(u64 bits, unsigned width) {
    return width ? (i64)(bits << (64 - width)) >> (64 - width) : 0;
}

// A field that reaches past the top is filled with zeros, or with the sign.
static inline u64 unsigned_field(u64 bits, unsigned shift, unsigned width) { return bits >> shift & low_bits(width); }
static inline i64 signed_field(i64 bits, unsigned shift, unsigned width) {
    return sign_extend((u64)(bits >> shift), width < 64 ? width : 64);
}

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// These give -1 if no bit is set.
static inline int leading_zeros(u64 bits, int width) { return bits ? __builtin_clzll(bits) - (64 - width) : -1; }
static inline int trailing_zeros(u64 bits) { return bits ? __builtin_ctzll(bits) : -1; }

static inline u64 reverse_bits(u64 bits, unsigned width) {
    u64 reversed = 0;
    for (unsigned i = 0; i < width; i++) reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

// Defines compute_NAME. The expression sees `a`, `b`, `c` and `lane`, and may read and set `flag`.
#define COMPUTE(name, D, A, B, C, uses_flag, ...)                   \
    static void compute_##name(lane_values *values) {               \
        const lane_values in = *values;                             \
        u64 *restrict result = in.result, flags = 0;                \
        for (size_t lane = in.first; lane < in.end; lane++) {       \
            __attribute__((unused)) const A a = as_##A(in.a[lane]); \
            __attribute__((unused)) const B b = as_##B(in.b[lane]); \
            __attribute__((unused)) const C c = as_##C(in.c[lane]); \
            bool flag = (uses_flag) && in.flags >> lane & 1;        \
            result[lane] = from_##D((__VA_ARGS__));                 \
            if (uses_flag) flags |= (u64)flag << lane;              \
        }                                                           \
        values->flags = flags;                                      \
    }

#define COMPUTED_BY(name, D, A, B, C) \
    .compute = compute_##name, .result_type = TYPE_##D, .source_types = {TYPE_##A, TYPE_##B, TYPE_##C}
