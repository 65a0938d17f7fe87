// Fourier transforms of a few numbers, for fourier.c. On the CPU a number is a vector of them.
#pragma once

#include "array/kernels/element.h"
#include "array/kernels/fourier.h"

#if HD_ARCH_CPU
enum { LANES = CPU_VECTOR_BYTES / sizeof(real) };
typedef real part __attribute__((ext_vector_type(LANES)));
#else
typedef real part;
#endif

typedef struct __attribute__((aligned(2 * sizeof(part)))) {
    part re, im;
} number;

#pragma clang fp contract(fast)

INLINE number add(number a, number b) { return (number){a.re + b.re, a.im + b.im}; }
INLINE number subtract(number a, number b) { return (number){a.re - b.re, a.im - b.im}; }
INLINE number add_turned(number a, number b) { return (number){a.re + b.im, a.im - b.re}; } // a - ib
INLINE number subtract_turned(number a, number b) { return (number){a.re - b.im, a.im + b.re}; }
INLINE number scaled(number a, real factor) { return (number){a.re * factor, a.im * factor}; }

INLINE number product_of(number a, number b) { return (number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }

INLINE void transform_2(number *x) {
    number sum = add(x[0], x[1]);
    x[1] = subtract(x[0], x[1]);
    x[0] = sum;
}

INLINE void transform_3(number *x) {
    number sum = add(x[1], x[2]), difference = subtract(x[1], x[2]);
    number middle = subtract(x[0], scaled(sum, (real)0.5)), side = scaled(difference, (real)0.86602540378443864676);
    x[0] = add(x[0], sum);
    x[1] = add_turned(middle, side);
    x[2] = subtract_turned(middle, side);
}

INLINE void transform_4(number *x) {
    number even = add(x[0], x[2]), even_rest = subtract(x[0], x[2]);
    number odd = add(x[1], x[3]), odd_rest = subtract(x[1], x[3]);
    x[0] = add(even, odd);
    x[1] = add_turned(even_rest, odd_rest);
    x[2] = subtract(even, odd);
    x[3] = subtract_turned(even_rest, odd_rest);
}

INLINE void transform_5(number *x) {
    const real cos_1 = (real)0.30901699437494742410, cos_2 = (real)-0.80901699437494742410;
    const real sin_1 = (real)0.95105651629515357212, sin_2 = (real)0.58778525229247312917;
    number outer = add(x[1], x[4]), outer_rest = subtract(x[1], x[4]);
    number inner = add(x[2], x[3]), inner_rest = subtract(x[2], x[3]);
    number middle_1 = add(add(x[0], scaled(outer, cos_1)), scaled(inner, cos_2));
    number middle_2 = add(add(x[0], scaled(outer, cos_2)), scaled(inner, cos_1));
    number side_1 = add(scaled(outer_rest, sin_1), scaled(inner_rest, sin_2));
    number side_2 = subtract(scaled(outer_rest, sin_2), scaled(inner_rest, sin_1));
    x[0] = add(add(x[0], outer), inner);
    x[1] = add_turned(middle_1, side_1);
    x[2] = add_turned(middle_2, side_2);
    x[3] = subtract_turned(middle_2, side_2);
    x[4] = subtract_turned(middle_1, side_1);
}

INLINE void transform_8(number *x) {
    number even[] = {x[0], x[2], x[4], x[6]}, odd[] = {x[1], x[3], x[5], x[7]};
    transform_4(even);
    transform_4(odd);
    number first = scaled(add_turned(odd[1], odd[1]), (real)M_SQRT1_2),
           third = scaled(add_turned(odd[3], odd[3]), (real)M_SQRT1_2);
    x[0] = add(even[0], odd[0]);
    x[1] = add(even[1], first);
    x[2] = add_turned(even[2], odd[2]);
    x[3] = add_turned(even[3], third);
    x[4] = subtract(even[0], odd[0]);
    x[5] = subtract(even[1], first);
    x[6] = subtract_turned(even[2], odd[2]);
    x[7] = subtract_turned(even[3], third);
}
