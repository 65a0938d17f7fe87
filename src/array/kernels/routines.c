// Searching, sorting short rows, the matrix product, and ramps.
#include "array/kernels/element.h"

#include <string.h>

// The order of a sort: NaN is last, and a complex number with one comes after all that have none.
#if IS_COMPLEX
INLINE bool part_precedes(real a, real b) { return a < b || (isnan(b) && !isnan(a)); }

INLINE bool precedes(element a, element b) {
    if (is_nan(a) != is_nan(b)) return is_nan(b);
    if (part_precedes(__real__ b, __real__ a)) return false;
    return part_precedes(__real__ a, __real__ b) || part_precedes(__imag__ a, __imag__ b);
}
#else
INLINE bool precedes(element a, element b) { return a < b || (is_nan(b) && !is_nan(a)); }
#endif

HD_KERNEL static void KERNEL(search)(int64_t *out, const void *sorted, int64_t length, const void *values,
                                     bool counts_equal) {
    element value = ((const element *)values)[hd_global_id(0)];
    int64_t before = 0;
    while (length > 0) {
        int64_t half = length / 2;
        element middle = ((const element *)sorted)[before + half];
        bool is_before = counts_equal ? !precedes(value, middle) : precedes(middle, value);
        before += is_before ? half + 1 : 0;
        length = is_before ? length - half - 1 : half;
    }
    out[hd_global_id(0)] = before;
}

// Each element counts those that go before it.
HD_KERNEL static void KERNEL(sort_short_rows)(void *sorted, int64_t *order, const void *rows) {
    unsigned own = (unsigned)hd_global_id(0), length = (unsigned)hd_global_size(0), place = 0;
    size_t first = hd_global_id(1) * length;
    const element *row = (const element *)rows + first;
    element value = row[own];
    _Pragma("nounroll") for (unsigned i = 0; i < length; i++) place +=
        i < own ? !precedes(value, row[i]) : precedes(row[i], value);
    if (sorted) ((element *)sorted)[first + place] = value;
    if (order) order[first + place] = own;
}

// On the CPU an item's columns are adjacent, and make vectors. Elsewhere those of adjacent items are.
#if HD_ARCH_CPU
enum { COLUMNS = CPU_PRODUCT_BYTES / sizeof(element) };
INLINE int64_t column_of(int k) { return (int64_t)hd_global_id(0) * COLUMNS + k; }
INLINE int columns_of_item(int64_t all) { return all - column_of(0) < COLUMNS ? (int)(all - column_of(0)) : COLUMNS; }
#define FOR_EACH_COLUMN(k) for (int k = 0; k < columns_of_item(job.columns); k++)
#else
enum { COLUMNS = GPU_PRODUCT_COLUMNS };
INLINE int64_t column_of(int k) { return (int64_t)(hd_global_id(0) + (size_t)k * hd_global_size(0)); }
#define FOR_EACH_COLUMN(k) UNROLLED for (int k = 0; k < COLUMNS; k++) if (column_of(k) < job.columns)
#endif

HD_KERNEL static void KERNEL(product)(product_job job) {
    int64_t batch = (int64_t)hd_global_id(2), top = (int64_t)hd_global_id(1) * PRODUCT_ROWS;
    const element *a = (const element *)job.a + (job.a_offsets ? job.a_offsets[batch] : 0);
    const element *b = (const element *)job.b + (job.b_offsets ? job.b_offsets[batch] : 0);
    element sums[PRODUCT_ROWS][COLUMNS] = {0};
    _Pragma("nounroll") for (int64_t d = 0; d < job.depth; d++) {
        element factors[PRODUCT_ROWS];
        UNROLLED for (int r = 0; r < PRODUCT_ROWS; r++) factors[r] =
            a[(top + r < job.rows ? top + r : top) * job.a_row + d * job.a_column];
        FOR_EACH_COLUMN(k) {
            element other = b[d * job.b_row + column_of(k)];
            UNROLLED for (int r = 0; r < PRODUCT_ROWS; r++) sums[r][k] = plus(sums[r][k], times(factors[r], other));
        }
    }
    element *out = (element *)job.out + (batch * job.rows + top) * job.columns;
    UNROLLED for (int r = 0; r < PRODUCT_ROWS; r++) {
        if (top + r >= job.rows) continue;
        FOR_EACH_COLUMN(k) { out[r * job.columns + column_of(k)] = sums[r][k]; }
    }
}

HD_KERNEL static void KERNEL(ramp)(void *out, any_element start, any_element step) {
    element first, distance;
    memcpy(&first, &start, sizeof first);
    memcpy(&distance, &step, sizeof distance);
    size_t i = hd_global_id(0);
    ((element *)out)[i] = i ? plus(first, times((element)(int64_t)i, distance)) : first;
}

const routine_table OF_DTYPE(hd_routines_) = {KERNEL(search), KERNEL(sort_short_rows), KERNEL(product), KERNEL(ramp)};
