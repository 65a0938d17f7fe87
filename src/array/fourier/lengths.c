// Brings transforms with large prime factors, and real ones, to those that stages can do.
#include "array/fourier/portable.h"

static hd_array *conjugate(const hd_array *x) { return hd_array_unary(HD_OP_CONJ, x); }

// `out` may be `x`.
static bool multiply_along(const hd_array *out, const hd_array *x, const hd_array *factors, int axis) {
    if (!out || !x || !factors) return false;
    HAS_TEMPORARIES;
    int64_t shape[MAX_RANK];
    for (int d = axis; d < x->rank; d++) shape[d - axis] = d == axis ? factors->size : 1;
    factors = TEMPORARY(hd_array_reshape(factors, x->rank - axis, shape, HD_COPY_NEVER));
    return factors && hd_array_store_(HD_OP_MULTIPLY, out, x, factors) == HD_OK;
}

static hd_array *modulated(const hd_array *x, const hd_array *chirp, int axis, int64_t padded) {
    HAS_TEMPORARIES;
    hd_array *out = hd_empty_along(x, x->dtype, axis, padded);
    return hd_result_if(out,
                        hd_clear(out) && multiply_along(TEMPORARY(hd_head(out, axis, x->shape[axis])), x, chirp, axis));
}

// The least of 4, 5, 6 or 8 times a power of two that is no less.
static int64_t fast_length(int64_t least) {
    int64_t unit = 1;
    while (8 * unit < least) unit *= 2;
    if (5 * unit >= least) return 5 * unit;
    return (6 * unit >= least ? 6 : 8) * unit;
}

// Bluestein's algorithm.
static hd_array *transform_by_convolution(const hd_array *x, int axis, unsigned how, double scale) {
    int64_t length = x->shape[axis], padded = fast_length(2 * length - 1);
    if (length > UINT32_MAX)
        return hd_refuse(
            HD_ERROR_ARGUMENT,
            "a Fourier transform of 2^32 elements or more needs a length with no prime factor over %d; pad it",
            LARGEST_RADIX);
    HAS_TEMPORARIES;
    x = TEMPORARY(hd_as_dtype(x, hd_complex_dtype(x->dtype)));
    const hd_array *filter = x ? TEMPORARY(hd_empty_list(hd_home_of(x), x->dtype, padded)) : NULL;
    if (!filter || !hd_went_well(x->queue, hd_launch(x->queue, hd_range((size_t)padded), hd_fourier_kernels(x)->chirp,
                                                     filter->data, length)))
        return NULL;
    if (how & INVERSE) filter = TEMPORARY(conjugate(filter));
    const hd_array *chirp = TEMPORARY(conjugate(TEMPORARY(hd_head(filter, 0, length))));
    filter = TEMPORARY(hd_transform_in_stages(filter, 0, FORWARD | MAY_OVERWRITE, 1.0 / (double)padded));
    const hd_array *spectrum = TEMPORARY(
        hd_transform_in_stages(TEMPORARY(modulated(x, chirp, axis, padded)), axis, FORWARD | MAY_OVERWRITE, 1));
    if (!multiply_along(spectrum, spectrum, filter, axis)) return NULL;
    const hd_array *head = TEMPORARY(
        hd_head(TEMPORARY(hd_transform_in_stages(spectrum, axis, INVERSE | MAY_OVERWRITE, scale)), axis, length));
    hd_array *out = head ? hd_empty_as(hd_home_of(x), x->dtype, x->rank, x->shape, NULL) : NULL;
    return hd_result_if(out, multiply_along(out, head, chirp, axis));
}

hd_array *hd_transform_axis(const hd_array *x, int axis, unsigned how, double scale) {
    if (!x) return NULL;
    return (hd_has_small_factors(x->shape[axis]) ? hd_transform_in_stages : transform_by_convolution)(x, axis, how,
                                                                                                      scale);
}

// The same memory, with rows of that many elements of another dtype.
static hd_array *rows_as(const hd_array *x, hd_dtype dtype, int64_t length) {
    if (!x) return NULL;
    layout rows = hd_layout_of(x);
    int64_t stride = 1;
    rows.shape[x->rank - 1] = length;
    for (int d = x->rank - 1; d >= 0; stride *= rows.shape[d--]) rows.strides[d] = stride;
    return hd_view_as(x, dtype, &rows);
}

// `count` results of each row from `first` on.
static bool join_range(const hd_array *out, const hd_array *x, const hd_array *roots, int64_t first, int64_t count) {
    int64_t in_row = x->shape[x->rank - 1], out_row = roots->size, bytes = (int64_t)hd_dtype_bytes(x->dtype);
    bool is_inverse = in_row > out_row;
    int64_t half = is_inverse ? out_row : in_row;
    // A transform repeats after its row. A real row's spectrum is real at both ends, whatever is stored there.
    halves_job job = {.out = (char *)out->data + first * bytes,
                      .rising = (char *)x->data + first % in_row * bytes,
                      .falling = (char *)x->data + (half - first) % in_row * bytes,
                      .roots = (char *)roots->data + first * bytes,
                      .out_row = out_row,
                      .in_row = in_row,
                      .is_inverse = is_inverse,
                      .are_real = is_inverse && !first};
    hd_shape range = hd_range((size_t)count, (size_t)(out->size / out_row));
    return hd_went_well(x->queue, hd_launch(x->queue, range, hd_fourier_kernels(x)->join_halves, job));
}

// The ends have their own launches, which leaves the rest in plain vectors.
static hd_array *join_halves(const hd_array *x, int64_t half, bool gives_spectrum) {
    if (!x) return NULL;
    HAS_TEMPORARIES;
    int64_t length = half + gives_spectrum;
    const hd_array *roots = TEMPORARY(hd_roots(x, length, 1, 2 * half));
    hd_array *out = roots ? hd_empty_along(x, x->dtype, x->rank - 1, length) : NULL;
    return hd_result_if(out, out && join_range(out, x, roots, 1, half - 1) && join_range(out, x, roots, 0, 1) &&
                                 (!gives_spectrum || join_range(out, x, roots, half, 1)));
}

// A row of even length is transformed as half as many complex numbers.
hd_array *hd_transform_from_real(const hd_array *x, double scale) {
    HAS_TEMPORARIES;
    int last = x->rank - 1;
    int64_t half = x->shape[last] / 2;
    hd_dtype dtype = hd_complex_dtype(x->dtype);
    if (x->shape[last] % 2 == 0)
        return join_halves(TEMPORARY(hd_transform_axis(TEMPORARY(rows_as(x, dtype, half)), last, FORWARD, scale / 2)),
                           half, true);
    const hd_array *whole = TEMPORARY(hd_transform_axis(x, last, FORWARD, scale));
    const hd_array *result = TEMPORARY(hd_as_packed(TEMPORARY(hd_head(whole, last, half + 1))));
    // A convolution would leave its rounding there.
    return result && hd_clear_imaginary_parts(result, last, 0) ? hd_array_retain(result) : NULL;
}

hd_array *hd_transform_to_real(const hd_array *x, int64_t length, double scale) {
    HAS_TEMPORARIES;
    int last = x->rank - 1;
    if (length % 2 == 0)
        return rows_as(TEMPORARY(hd_transform_axis(TEMPORARY(join_halves(x, length / 2, false)), last,
                                                   INVERSE | MAY_OVERWRITE, scale)),
                       hd_real_dtype(x->dtype), length);
    // Each frequency but 0 counts twice, for itself and for its conjugate.
    const hd_array *whole = TEMPORARY(length > 1 ? hd_resized(x, last, length) : hd_spread(x, x));
    const hd_array *half = TEMPORARY(hd_as_dtype(TEMPORARY(hd_array_constant(HD_FLOAT64, &(double){0.5})), x->dtype));
    if (!whole || !hd_clear_imaginary_parts(whole, last, 0) ||
        hd_array_update(HD_OP_MULTIPLY, TEMPORARY(hd_head(whole, last, 1)), half) != HD_OK)
        return NULL;
    whole = TEMPORARY(hd_transform_axis(whole, last, INVERSE | MAY_OVERWRITE, 2 * scale));
    return whole ? hd_as_packed(TEMPORARY(hd_part_of(whole, false))) : NULL;
}
