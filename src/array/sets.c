// What is found by searching and comparing sorted arrays.
#include "array/core.h"

hd_array *hd_array_search(const hd_array *sorted, const hd_array *values, bool counts_equal) {
    home at;
    if (!hd_common_home((const hd_array *[]){sorted, values}, 2, &at)) return NULL;
    if (sorted->rank != 1)
        return hd_refuse(HD_ERROR_ARGUMENT, "the array to search has one dimension, and not the shape %s",
                         SHAPE_OF(sorted));
    HAS_TEMPORARIES;
    hd_dtype dtype = hd_dtype_for(at.queue, hd_dtype_promote(sorted->dtype, values->dtype));
    sorted = TEMPORARY(hd_as_packed(TEMPORARY(hd_as_dtype(sorted, dtype))));
    values = TEMPORARY(hd_as_packed(TEMPORARY(hd_as_placed(TEMPORARY(hd_as_dtype(values, dtype)), at))));
    hd_array *out = sorted && values ? hd_empty_as(at, HD_INT64, values->rank, values->shape, NULL) : NULL;
    if (!out) return NULL;
    hd_status status = hd_launch(at.queue, hd_range((size_t)out->size), hd_routine_tables[dtype]->search, out->data,
                                 sorted->data, sorted->size, values->data, counts_equal);
    return hd_result_if(out, hd_went_well(at.queue, status));
}

hd_array *hd_array_isin(const hd_array *x, const hd_array *set) {
    home at;
    if (!hd_common_home((const hd_array *[]){x, set}, 2, &at)) return NULL;
    if (!set->rank) return hd_array_binary(HD_OP_EQUAL, x, set);
    HAS_TEMPORARIES;
    x = TEMPORARY(hd_as_placed(x, at));
    if (!x) return NULL;
    if (!set->size) return hd_spread(TEMPORARY(hd_array_constant(HD_BOOL, &(bool){false})), x);
    const hd_array *sorted = TEMPORARY(hd_array_sort(TEMPORARY(hd_flatten(set)), 0, false));
    // Integers are searched in the set's own dtype, since a promoted one may round. One that wraps then compares
    // unequal.
    bool are_integers = hd_dtype_kind(x->dtype) < KIND_FLOAT && hd_dtype_kind(set->dtype) < KIND_FLOAT;
    const hd_array *places =
        TEMPORARY(hd_array_search(sorted, are_integers ? TEMPORARY(hd_as_dtype(x, set->dtype)) : x, false));
    places = TEMPORARY(hd_array_binary(HD_OP_MINIMUM, places, TEMPORARY(hd_integer(set->size - 1))));
    return hd_array_binary(HD_OP_EQUAL, x, TEMPORARY(hd_take(sorted, places)));
}

static hd_array *part(const hd_array *list, int64_t start, int64_t stop) {
    return hd_array_get(list, 1, &(hd_index){HD_INDEX_SLICE, start, stop, 1, NULL});
}

// Whether each element starts a run of equal ones.
static hd_array *mark_runs(const hd_array *sorted) {
    if (!sorted) return NULL;
    HAS_TEMPORARIES;
    hd_array *marks = hd_empty_list(hd_home_of(sorted), HD_BOOL, sorted->size);
    const hd_array *differ = TEMPORARY(
        hd_array_binary(HD_OP_NOT_EQUAL, TEMPORARY(part(sorted, 1, INT64_MAX)), TEMPORARY(part(sorted, 0, -1))));
    return hd_result_if(marks, hd_assign(TEMPORARY(part(marks, 0, 1)), TEMPORARY(hd_integer(1))) &&
                                   hd_assign(TEMPORARY(part(marks, 1, INT64_MAX)), differ));
}

static hd_array *lengths_of_runs(const hd_array *starts, int64_t size) {
    if (!starts) return NULL;
    HAS_TEMPORARIES;
    hd_array *ends = hd_empty_list(hd_home_of(starts), HD_INT64, starts->size);
    return hd_result_if(ends, hd_assign(TEMPORARY(part(ends, 0, -1)), TEMPORARY(part(starts, 1, INT64_MAX))) &&
                                  hd_assign(TEMPORARY(part(ends, -1, INT64_MAX)), TEMPORARY(hd_integer(size))) &&
                                  hd_array_update(HD_OP_SUBTRACT, ends, starts) == HD_OK);
}

static hd_array *run_of_each(const hd_array *x, const hd_array *order, const hd_array *marks) {
    HAS_TEMPORARIES;
    const hd_array *numbers = TEMPORARY(hd_array_accumulate(HD_STAT_SUM, marks, 0));
    hd_array *runs = hd_empty_as(hd_home_of(x), HD_INT64, x->rank, x->shape, NULL);
    return hd_result_if(runs, hd_array_update(HD_OP_SUBTRACT, numbers, TEMPORARY(hd_integer(1))) == HD_OK &&
                                  hd_put(runs, order, numbers));
}

hd_array *hd_array_unique(const hd_array *x, hd_array **firsts, hd_array **inverse, hd_array **counts) {
    if (!hd_is_placed(x)) return NULL;
    HAS_TEMPORARIES;
    const hd_array *flat = TEMPORARY(hd_flatten(TEMPORARY(hd_as_packed(x))));
    const hd_array *order = firsts || inverse ? TEMPORARY(hd_array_argsort(flat, 0, false)) : NULL;
    const hd_array *sorted = TEMPORARY(firsts || inverse ? hd_take(flat, order) : hd_array_sort(flat, 0, false));
    const hd_array *marks = TEMPORARY(mark_runs(sorted)), *values = TEMPORARY(hd_compress(sorted, marks));
    if (!values) return NULL;

    const hd_array *found_firsts = firsts ? TEMPORARY(hd_compress(order, marks)) : values;
    const hd_array *found_inverse = inverse ? TEMPORARY(run_of_each(x, order, marks)) : values;
    const hd_array *starts =
        counts ? TEMPORARY(hd_compress(TEMPORARY(hd_steps(hd_home_of(x), x->size, 1)), marks)) : NULL;
    const hd_array *found_counts = counts ? TEMPORARY(lengths_of_runs(starts, x->size)) : values;
    if (!found_firsts || !found_inverse || !found_counts) return NULL;
    if (firsts) *firsts = hd_array_retain(found_firsts);
    if (inverse) *inverse = hd_array_retain(found_inverse);
    if (counts) *counts = hd_array_retain(found_counts);
    return hd_array_retain(values);
}
