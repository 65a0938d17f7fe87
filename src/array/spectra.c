// What Heddle's Fourier transforms and cuFFT's share.
#include "array/core.h"

hd_array *hd_empty_spectrum(fourier_kind kind, const hd_array *x, int axis, int64_t length) {
    hd_dtype dtype = kind == FOURIER_TO_REAL ? hd_real_dtype(x->dtype) : hd_complex_dtype(x->dtype);
    return hd_empty_along(x, dtype, axis, kind == FOURIER_FROM_REAL ? length / 2 + 1 : length);
}

bool hd_clear_imaginary_parts(const hd_array *x, int axis, int64_t index) {
    HAS_TEMPORARIES;
    layout at = hd_layout_of(x);
    at.shape[axis] = 1;
    at.offset = index * at.strides[axis];
    const hd_array *slice = TEMPORARY(hd_view_of(x, &at));
    return slice && hd_clear(TEMPORARY(hd_part_of(slice, true)));
}
