// The statistics, each in terms of folds.
#include "array/core.h"

static const char *const names[] = {"sum", "prod", "min", "max", "argmin", "argmax", "all", "any", "mean", "var"};

static int64_t size_along(const hd_array *x, uint64_t axes) {
    int64_t size = 1;
    for (int d = 0; d < x->rank; d++) size *= axes >> d & 1 ? x->shape[d] : 1;
    return size;
}

static hd_array *extreme(hd_statistic statistic, const hd_array *x, uint64_t axes) {
    if (!x) return NULL;
    if (hd_dtype_kind(x->dtype) == KIND_COMPLEX)
        return hd_refuse(HD_ERROR_DTYPE, "%s does not take %s, which has no order; take abs or a part first",
                         names[statistic], hd_dtype_name(x->dtype));
    if (!size_along(x, axes))
        return hd_refuse(HD_ERROR_ARGUMENT, "there is no %s of no elements, and the shape is %s", names[statistic],
                         SHAPE_OF(x));
    return hd_fold(statistic == HD_STAT_MIN || statistic == HD_STAT_ARGMIN ? FOLD_MIN : FOLD_MAX, x, axes, NULL);
}

static hd_array *place_of_extreme(hd_statistic statistic, const hd_array *x, uint64_t axes) {
    HAS_TEMPORARIES;
    if (__builtin_popcountll(axes) > 1) {
        if (__builtin_popcountll(axes) < x->rank)
            return hd_refuse(HD_ERROR_ARGUMENT, "%s takes one axis, or all", names[statistic]);
        x = TEMPORARY(hd_as_packed(x));
    }
    const hd_array *values = TEMPORARY(extreme(statistic, x, axes));
    return values ? hd_fold(FOLD_FIRST_EQUAL, x, axes, values) : NULL;
}

static hd_array *as_inexact(const hd_array *x) {
    return hd_as_dtype(x, hd_dtype_kind(x->dtype) >= KIND_FLOAT ? x->dtype : hd_dtype_for(x->queue, HD_FLOAT64));
}

static hd_array *mean(const hd_array *x, uint64_t axes) {
    HAS_TEMPORARIES;
    hd_array *sum = hd_fold(FOLD_SUM, TEMPORARY(as_inexact(x)), axes, NULL);
    if (!sum) return NULL;
    const hd_array *count = TEMPORARY(hd_as_dtype(TEMPORARY(hd_integer(size_along(x, axes))), sum->dtype));
    return hd_result_if(sum, hd_array_update(HD_OP_DIVIDE, sum, count) == HD_OK);
}

static hd_array *squared_deviations(const hd_array *x, uint64_t axes) {
    if (!x) return NULL;
    HAS_TEMPORARIES;
    if (hd_dtype_kind(x->dtype) == KIND_COMPLEX)
        return hd_array_binary(HD_OP_ADD, TEMPORARY(squared_deviations(TEMPORARY(hd_part_of(x, false)), axes)),
                               TEMPORARY(squared_deviations(TEMPORARY(hd_part_of(x, true)), axes)));
    x = TEMPORARY(hd_as_dense(TEMPORARY(as_inexact(x))));
    const hd_array *means = x ? TEMPORARY(mean(x, axes)) : NULL;
    return means ? hd_fold(FOLD_DEVIATIONS, x, axes, means) : NULL;
}

static hd_array *reduce_keeping_axes(hd_statistic statistic, const hd_array *x, uint64_t axes) {
    HAS_TEMPORARIES;
    switch (statistic) {
    case HD_STAT_SUM: return hd_fold(FOLD_SUM, x, axes, NULL);
    case HD_STAT_PROD: return hd_fold(FOLD_PROD, x, axes, NULL);
    case HD_STAT_MIN:
    case HD_STAT_MAX: return extreme(statistic, x, axes);
    case HD_STAT_ARGMIN:
    case HD_STAT_ARGMAX: return place_of_extreme(statistic, x, axes);
    case HD_STAT_ALL: return hd_fold(FOLD_MIN, TEMPORARY(hd_as_dtype(x, HD_BOOL)), axes, NULL);
    case HD_STAT_ANY: return hd_fold(FOLD_MAX, TEMPORARY(hd_as_dtype(x, HD_BOOL)), axes, NULL);
    case HD_STAT_MEAN: return mean(x, axes);
    case HD_STAT_SQUARED_DEVIATIONS: return squared_deviations(x, axes);
    }
    return hd_refuse(HD_ERROR_ARGUMENT, "%d is not an hd_statistic", (int)statistic);
}

static bool collect_axes(const hd_array *x, int count, const int64_t *axes, uint64_t *bits) {
    *bits = axes ? 0 : (1ULL << x->rank) - 1;
    for (int i = 0; axes && i < count; i++) {
        int64_t axis = axes[i];
        if (!hd_check_axis(&axis, x->rank)) return false;
        if (*bits >> axis & 1) return hd_refuse(HD_ERROR_ARGUMENT, "axis %" PRId64 " is named twice", axis);
        *bits |= 1ULL << axis;
    }
    return true;
}

hd_array *hd_array_reduce(hd_statistic statistic, const hd_array *x, int count, const int64_t *axes, bool keeps_axes) {
    uint64_t bits;
    if (!hd_is_placed(x) || !collect_axes(x, count, axes, &bits)) return NULL;
    HAS_TEMPORARIES;
    const hd_array *kept = TEMPORARY(reduce_keeping_axes(statistic, x, bits));
    if (!kept || keeps_axes) return hd_array_retain(kept);
    layout rest = {.rank = 0};
    for (int d = 0; d < kept->rank; d++) {
        if (bits >> d & 1) continue;
        rest.shape[rest.rank] = kept->shape[d];
        rest.strides[rest.rank++] = kept->strides[d];
    }
    return hd_view_of(kept, &rest);
}
