// Lays out the operand of a Fourier transform, and gives it to cuFFT or else to Heddle's kernels.
#include "array/fourier/portable.h"
#include "array/libraries/libraries.h"

static hd_array *prepared(const hd_array *x) {
    return x ? hd_as_aligned(x, hd_dtype_bytes(hd_complex_dtype(x->dtype))) : NULL;
}

// Of axes that are adjacent.
static hd_array *transform_run(fourier_kind kind, const hd_array *x, int first, int count, const int64_t *lengths,
                               double scale) {
    if (!x) return NULL;
    hd_array *out = NULL;
    if (hd_cufft_transform(&out, kind, x, first, count, lengths, scale) != DECLINED) return out;
    if (kind == FOURIER_FROM_REAL) return hd_transform_from_real(x, scale);
    if (kind == FOURIER_TO_REAL) return hd_transform_to_real(x, lengths[0], scale);
    out = hd_array_retain(x);
    for (int axis = first + count - 1; axis >= first; axis--) {
        hd_array *before = out;
        unsigned how = (kind == FOURIER_INVERSE ? INVERSE : FORWARD) | (before != x ? MAY_OVERWRITE : 0);
        out = hd_transform_axis(before, axis, how, axis == first ? scale : 1);
        hd_array_release(before);
    }
    return out;
}

static hd_array *transform_real(fourier_kind kind, const hd_array *x, int axis, int64_t length, double scale) {
    HAS_TEMPORARIES;
    int last = x->rank - 1;
    const hd_array *rows = TEMPORARY(prepared(TEMPORARY(hd_move_axis(x, axis, last))));
    return hd_move_axis(TEMPORARY(transform_run(kind, rows, last, 1, &length, scale)), last, axis);
}

static hd_array *transform_complex(fourier_kind kind, const hd_array *x, int count, const int64_t *axes,
                                   const int64_t *lengths, double scale) {
    hd_array *out = prepared(x);
    for (int end = count, start = count; end > 0; end = start) {
        for (start--; start && end - start < CUFFT_MOST_AXES && axes[start - 1] + 1 == axes[start];) start--;
        hd_array *before = out;
        out = transform_run(kind, before, (int)axes[start], end - start, lengths + start, start ? 1 : scale);
        hd_array_release(before);
    }
    return out;
}

hd_array *hd_array_fourier_(fourier_kind kind, const hd_array *x, int count, const int64_t *axes,
                            const int64_t *lengths, double scale) {
    HAS_TEMPORARIES;
    for (int i = 0; i < count; i++)
        x = TEMPORARY(hd_resized(x, (int)axes[i], kind == FOURIER_TO_REAL ? lengths[i] / 2 + 1 : lengths[i]));
    if (!x) return NULL;
    if (!x->size) return hd_empty_spectrum(kind, x, (int)axes[0], lengths[0]);
    return kind >= FOURIER_FROM_REAL ? transform_real(kind, x, (int)axes[0], lengths[0], scale)
                                     : transform_complex(kind, x, count, axes, lengths, scale);
}
