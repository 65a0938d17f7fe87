// What fourier.c, which is compiled for each complex dtype, and the host code agree on.
//
// A transform is Stockham's, in stages. A stage takes lines of `length` elements that are `span` apart, transforms each
// in local memory, and stores it with its elements `stride` apart. Inside a stage the same is done again, in passes.
#pragma once

#include "array/kernels/tables.h"

enum {
    LARGEST_RADIX = 61,    // past this a prime is faster by Bluestein's convolution
    CPU_VECTOR_BYTES = 32, // on the CPU, each element of a vector is of another line
    FOURIER_GROUP_LIMIT = 256
};

// Divides numbers whose product with the divisor is below 2^31.
typedef struct {
    uint32_t reciprocal;
} divisor;
static inline divisor hd_divisor(uint32_t value) { return (divisor){0x80000000U / value + 1}; }

// A gap after each 16 elements spreads strides that are powers of two over a GPU's banks.
static inline uint32_t hd_with_gaps(uint32_t place) { return place + place / 16; }

typedef struct {
    void *out;
    const void *in;
    const void *roots;         // of unity, `length` of them
    const void *fine, *coarse; // a twiddle factor is the product of one of each. The last stage has none.
    int64_t lines, span, stride;
    any_element scales; // of the real and the imaginary parts of the results
    uint64_t radices;   // a byte for each pass, from the lowest on
    uint32_t length, fine_bits;
    uint32_t lane_bits; // a group takes 2^lane_bits lines
    divisor by_length;
    bool conjugates_input, has_real_input;
} fourier_stage;

// Between the spectrum of a real row, and the transform of that row as half as many complex numbers. Each result comes
// from an element that is as far from the start as it is, and one that is as far from the end.
typedef struct {
    void *out;
    const void *rising, *falling, *roots;
    int64_t out_row, in_row;
    bool is_inverse, are_real;
} halves_job;

typedef struct {
    void (*stage)(fourier_stage);
    // exp(-2 pi i k step / period), for each k.
    void (*roots)(void *out, int64_t step, int64_t period);
    // exp(pi i k^2 / length) for each k that is less than `length` from 0 around the range, and otherwise 0.
    void (*chirp)(void *out, int64_t length);
    void (*join_halves)(halves_job);
} fourier_table;

extern const fourier_table hd_fourier_complex64, hd_fourier_complex128;
