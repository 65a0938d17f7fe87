// Small systems of equations, one for each item: Gaussian elimination with LAPACK's choice of pivots.
#include "array/kernels/element.h"

typedef element matrix[SMALL_SYSTEM][SMALL_SYSTEM];

INLINE real size_of(element x) {
#if IS_COMPLEX
    return MATH(fabs)(__real__ x) + MATH(fabs)(__imag__ x);
#else
    return MATH(fabs)(x);
#endif
}

INLINE void copy_in(matrix to, matrix_batch from, int n, int width) {
    const element *own = (const element *)from.data + (int64_t)hd_global_id(0) * from.matrix;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < width; c++) to[r][c] = own[r * from.row + c * from.column];
}

INLINE void swap(element *row, element *other, int first, int end) {
    for (int c = first; c < end; c++) {
        element kept = row[c];
        row[c] = other[c];
        other[c] = kept;
    }
}

INLINE void subtract(element *row, element factor, const element *other, int first, int end) {
    for (int c = first; c < end; c++) row[c] -= times(factor, other[c]);
}

// False if column `k` is all zeros from the diagonal down.
INLINE bool eliminate(matrix a, matrix b, int k, int n, int width) {
    int best = k;
    for (int r = k + 1; r < n; r++) best = size_of(a[r][k]) > size_of(a[best][k]) ? r : best;
    if (a[best][k] == 0) return false;
    swap(a[k], a[best], k, n);
    swap(b[k], b[best], 0, width);
    for (int r = k + 1; r < n; r++) {
        element factor = a[r][k] / a[k][k];
        subtract(a[r], factor, a[k], k + 1, n);
        subtract(b[r], factor, b[k], 0, width);
    }
    return true;
}

HD_KERNEL static void KERNEL(solve)(system_job job, HD_MIN(int64_t) first_singular) {
    matrix a, b;
    int n = job.unknowns, width = job.width;
    if (n < 1 || n > SMALL_SYSTEM || width > SMALL_SYSTEM) __builtin_unreachable();
    int64_t own = (int64_t)hd_global_id(0);
    copy_in(a, job.a, n, n);
    copy_in(b, job.b, n, width);
    for (int k = 0; k < n; k++) {
        if (eliminate(a, b, k, n, width)) continue;
        if (own < *first_singular) *first_singular = own;
        return;
    }
    element *out = (element *)job.out + own * n * width;
    for (int r = n - 1; r >= 0; r--) {
        for (int k = r + 1; k < n; k++) subtract(b[r], a[r][k], b[k], 0, width);
        for (int c = 0; c < width; c++) out[r * width + c] = b[r][c] /= a[r][r];
    }
}

const system_table OF_DTYPE(hd_systems_) = {KERNEL(solve)};
