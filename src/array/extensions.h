// What this library lends to the Python package beyond <heddle/array.h>. The two are installed together, so this is no
// promise to programs. The package has checked shapes, axes and dtypes.
#pragma once

#include <heddle/array.h>

// A read-only view from the same first element. It must stay inside `x`.
HD_API_ hd_array *hd_array_strided_(const hd_array *x, int rank, const int64_t *shape, const int64_t *strides);

// An operation whose result goes to `out`, by the rules of hd_array_update. `b` is NULL if it has one operand.
HD_API_ hd_status hd_array_store_(hd_operation operation, const hd_array *out, const hd_array *a, const hd_array *b);

// The first two take several axes. The others take one, and its length is that of the real side.
typedef enum { FOURIER_FORWARD, FOURIER_INVERSE, FOURIER_FROM_REAL, FOURIER_TO_REAL } fourier_kind;

// Cuts or pads the axes, which ascend, to their lengths. The result is multiplied by `scale` and by nothing else.
HD_API_ hd_array *hd_array_fourier_(fourier_kind kind, const hd_array *x, int count, const int64_t *axes,
                                    const int64_t *lengths, double scale);

// With the results of each. As in LAPACK, a triangular one has other values in the rest of its matrix.
typedef enum {
    FACTOR_CHOLESKY, // L, of the lower triangle
    FACTOR_LU,       // both in one; the pivots, counted from 1. A singular matrix is no failure.
    FACTOR_SOLVE,    // X of AX = B
    FACTOR_QR,       // R; Q
    FACTOR_EIGH,     // the values, of the lower triangle; the vectors
    FACTOR_EIG,      // the values; the vectors. Of a real matrix, as ?geev gives them, the real parts first.
    FACTOR_SVD       // of a matrix that is not wide: the values; U; the conjugate transpose of V
} factoring;

enum { MOST_FACTORS = 3 };

typedef struct {
    hd_array *results[MOST_FACTORS];
    int64_t failed; // the first matrix that has no such factors, or -1
} factor_results;

// `a` and `b` have three dimensions, no extent of 0, and one floating or complex dtype. `width` is the number of
// columns of Q, of U or of the vectors, and 0 if they are not wanted.
HD_API_ hd_status hd_array_factor_(factoring kind, const hd_array *a, const hd_array *b, int64_t width,
                                   factor_results *out);

typedef enum { DRAW_UNIFORM, DRAW_NORMAL, DRAW_INTEGERS } distribution;

// The first `count` numbers of a stream: floating ones, or uint64 from 0 to `greatest`.
HD_API_ hd_array *hd_array_draw_(hd_queue *queue, distribution of, hd_dtype dtype, int64_t count, uint64_t seed,
                                 uint64_t stream, uint64_t greatest);

// How often each number below `bin_count` is among the int64 `bins`. Others are left out.
HD_API_ hd_array *hd_array_count_bins_(const hd_array *bins, int64_t bin_count);

// The sum of the floating `values` from each of the ascending int64 `starts` to the next.
HD_API_ hd_array *hd_array_sum_runs_(const hd_array *values, const hd_array *starts);

// A folder of Python packages, in which wheels may have put libraries. It counts for those not yet looked for.
HD_API_ bool hd_array_search_packages_(const char *folder);

typedef enum { USE_PRODUCTS, USE_FACTORS, USE_FOURIER } library_use;

// The library that the queue's device has for that: its name, version and file. NULL if it has none.
HD_API_ const char *hd_array_library_(hd_queue *queue, library_use use);
