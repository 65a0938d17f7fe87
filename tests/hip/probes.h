// What the emulator's tests compute both on the host and, through probes.c, in the emulator.
#pragma once

#include <stdint.h>

enum { PROBE_THREADS = 200, PROBE_RESULTS = 32 };

typedef uint16_t u16x4 __attribute__((vector_size(8)));
typedef int16_t i16x4 __attribute__((vector_size(8)));
typedef int8_t i8x8 __attribute__((vector_size(8)));
typedef float f32x2 __attribute__((vector_size(8)));

#define BITS(to, value)          \
    ((union {                    \
         __typeof__(value) from; \
         to bits;                \
     }){value}                   \
         .bits)

// A NaN's payload is not compared.
static inline uint64_t of_double(double value) { return value == value ? BITS(uint64_t, value) : 1; }

static inline void mix_integers(uint64_t a, uint64_t b, uint64_t *out) {
    uint32_t x = (uint32_t)a, y = (uint32_t)b;
    *out++ = a / (b >> b % 64 | 1) + a % (b >> 40 | 1);
    *out++ = (uint64_t)((int64_t)a / (int64_t)(b >> 20 | 1));
    *out++ = x / (y >> y % 32 | 1) + (uint32_t)((int32_t)x % (int32_t)(y >> 8 | 1));
    *out++ = (uint64_t)((int8_t)(a | 1) / ((int8_t)b | 1)) + (uint16_t)a % (uint16_t)(b | 1);
    *out++ = (uint64_t)((__int128)(int64_t)a * (int64_t)b >> 61);
    *out++ = x + y < x ? UINT32_MAX : x + y;
    *out++ = (uint16_t)a > (uint16_t)b ? (uint16_t)((uint16_t)a - (uint16_t)b) : 0;
    *out++ = __builtin_bswap64(a) ^ (x << y % 32 | x >> (32 - y % 32) % 32);
    *out++ = (uint64_t)__builtin_ctzll(a | 1ULL << 63) << 16 | (uint64_t)__builtin_clrsb((int32_t)y) << 8 |
             (uint64_t)__builtin_popcountll(b);
    *out++ = (uint64_t)((u16x4)a * (u16x4)b + ((u16x4)a >> 3) - (u16x4)b);
    *out++ = (uint64_t)(((i16x4)a >> ((i16x4)b & 15)) ^ ((i16x4)a < (i16x4)b));
    *out++ = (uint64_t)(((i8x8)a >> 2) ^ ((i8x8)a > (i8x8)b));
    *out = (uint64_t)((int16_t)(a >> 16) * (int8_t)(b >> 8) + ((int32_t)(x << 5) >> 20));
}

static inline void mix_floats(uint64_t a, uint64_t b, uint64_t *out) {
    double x = BITS(double, a), y = BITS(double, b);
    f32x2 u = (f32x2)a, v = (f32x2)b, packed = u * (f32x2){v[1], -v[0]} + 2;
    _Float16 g = BITS(_Float16, (uint16_t)a), h = BITS(_Float16, (uint16_t)(b >> 16));
    *out++ = of_double(x / y);
    *out++ = of_double(u[0] / v[0]);
    *out++ = of_double(u[1] / v[1]);
    *out++ = of_double(__builtin_sqrt(__builtin_fabs(x)));
    *out++ = of_double(__builtin_sqrtf(u[1]));
    *out++ = of_double(packed[0]);
    *out++ = of_double(packed[1]);
    *out++ = of_double((_Float16)(g + h));
    *out++ = of_double((_Float16)(g * -h));
    *out++ = of_double((_Float16)(g / h));
    *out++ = of_double((_Float16)u[0]);
    *out++ = of_double(__builtin_fmaf(g, h, v[1]));
    *out++ = of_double((float)x);
    *out++ = of_double((float)(int64_t)a) ^ of_double((double)b);
    *out++ = __builtin_fabsf(u[0]) < 1e18F ? (uint64_t)(int64_t)u[0] : 0;
    *out++ = of_double(__builtin_ldexp(x, (int16_t)b >> 4));
    *out = (g < h) + 2 * (u[0] >= v[0]) + 4 * !(x > y) + 8 * !!__builtin_isnormal(u[1]) + 16 * !!__builtin_isinf(y);
}

static inline void mix(uint64_t a, uint64_t b, uint64_t out[PROBE_RESULTS]) {
    mix_integers(a, b, out);
    mix_floats(a, b, out + 14);
}

typedef struct {
    uint32_t count, swapped, bits;
    int32_t least;
    uint64_t sum, greatest;
    float float_sum;
    double double_sum;
} tally;
