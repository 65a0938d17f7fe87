// Fourier transforms by Heddle's own kernels. Each takes a packed array whose elements are aligned to their size.
#pragma once

#include "array/core.h"
#include "array/kernels/fourier.h"

static inline const fourier_table *hd_fourier_kernels(const hd_array *x) {
    return hd_complex_dtype(x->dtype) == HD_COMPLEX64 ? &hd_fourier_complex64 : &hd_fourier_complex128;
}

enum { FORWARD = 0, INVERSE = 1, MAY_OVERWRITE = 2 }; // the bits of `how`

// stages.c

// `count` roots of unity, with the dtype and home of `like`.
hd_array *hd_roots(const hd_array *like, int64_t count, int64_t step, int64_t period);

bool hd_has_small_factors(int64_t length);

// The axis's length has small factors. `x` may be real, unless it may be overwritten.
hd_array *hd_transform_in_stages(const hd_array *x, int axis, unsigned how, double scale);

// lengths.c

hd_array *hd_transform_axis(const hd_array *x, int axis, unsigned how, double scale);

// Along the last axis.
hd_array *hd_transform_from_real(const hd_array *x, double scale);
hd_array *hd_transform_to_real(const hd_array *x, int64_t length, double scale);
