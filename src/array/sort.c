// Sorting along an axis, as packed rows.
#include "algorithm/library.h"
#include "array/core.h"

enum {
    SHORT_ROW = 48,
    LONG_ROW = 1 << 18, // fills the device by itself
};

const routine_table *const hd_routine_tables[] = {HD_FOR_DTYPES(HD_TABLE_OF, hd_routines_)};

// Sorts `count` keys from `first` on, in place. `values` may be NULL.
static bool sort_run(const hd_array *keys, const hd_array *values, int64_t first, int64_t count) {
    hd_queue *queue = keys->queue;
    void *start = (char *)keys->data + (size_t)first * hd_dtype_bytes(keys->dtype);
    hd_element_ type = hd_dtype_element(keys->dtype);
    if (!values) return hd_went_well(queue, hd_sort_(queue, start, type, (size_t)count));
    return hd_went_well(
        queue, hd_sort_by_key_(queue, start, type, (int64_t *)values->data + first, sizeof(int64_t), (size_t)count));
}

// Rearranges the places so that their elements of `keys` ascend, stably.
static bool refine(const hd_array *places, const hd_array *keys) {
    HAS_TEMPORARIES;
    const hd_array *taken = TEMPORARY(hd_take(TEMPORARY(hd_as_packed(keys)), places));
    return taken && sort_run(taken, places, 0, places->size);
}

static hd_dtype dtype_for_count(int64_t count) {
    if (count <= UINT16_MAX + 1) return count <= UINT8_MAX + 1 ? HD_UINT8 : HD_UINT16;
    return count <= UINT32_MAX ? HD_UINT32 : HD_UINT64;
}

// Sorts all rows as one, from the least significant key to the most, which is the row's number.
static hd_array *sorted_places(const hd_array *rows, int64_t length) {
    HAS_TEMPORARIES;
    hd_array *places = hd_steps(hd_home_of(rows), rows->size, 1);
    bool went_well = hd_dtype_kind(rows->dtype) != KIND_COMPLEX
                         ? refine(places, rows)
                         : refine(places, TEMPORARY(hd_part_of(rows, true))) &&
                               refine(places, TEMPORARY(hd_part_of(rows, false))) &&
                               refine(places, TEMPORARY(hd_array_unary(HD_OP_ISNAN, rows)));
    if (!went_well || rows->size == length) return hd_result_if(places, went_well);
    const hd_array *numbers = TEMPORARY(hd_array_binary(HD_OP_FLOOR_DIVIDE, places, TEMPORARY(hd_integer(length))));
    numbers = TEMPORARY(hd_as_dtype(numbers, dtype_for_count(rows->size / length)));
    return hd_result_if(places, numbers && sort_run(numbers, places, 0, places->size));
}

static hd_array *sort_together(const hd_array *x, int64_t length, bool gives_order) {
    HAS_TEMPORARIES;
    const hd_array *rows = TEMPORARY(hd_as_packed(x)), *places = rows ? TEMPORARY(sorted_places(rows, length)) : NULL;
    const hd_array *flat = TEMPORARY(
        gives_order ? hd_array_binary(HD_OP_REMAINDER, places, TEMPORARY(hd_integer(length))) : hd_take(rows, places));
    return hd_array_reshape(flat, x->rank, x->shape, HD_COPY_NEVER);
}

static bool sort_each_row(const hd_array *keys, const hd_array *order, int64_t length) {
    if (hd_is_on_cpu(keys) && length < LONG_ROW && length < keys->size)
        return hd_went_well(keys->queue, hd_library_sort_rows_(keys->queue, keys->data, hd_dtype_element(keys->dtype),
                                                               order ? order->data : NULL,
                                                               (size_t)(keys->size / length), (size_t)length));
    for (int64_t first = 0; first < keys->size; first += length)
        if (!sort_run(keys, order, first, length)) return false;
    return true;
}

static hd_array *sort_one_by_one(const hd_array *x, int64_t length, bool gives_order) {
    HAS_TEMPORARIES;
    const hd_array *keys = TEMPORARY(hd_array_copy_to(x, x->queue, x->space));
    const hd_array *order =
        keys && gives_order ? TEMPORARY(hd_spread(TEMPORARY(hd_steps(hd_home_of(x), length, 1)), keys)) : NULL;
    if (!keys || (gives_order && !order)) return NULL;
    return sort_each_row(keys, order, length) ? hd_array_retain(gives_order ? order : keys) : NULL;
}

static hd_array *sort_short_rows(const hd_array *x, int64_t length, bool gives_order) {
    HAS_TEMPORARIES;
    const hd_array *rows = TEMPORARY(hd_as_packed(x));
    hd_array *out =
        rows ? hd_empty_as(hd_home_of(x), gives_order ? HD_INT64 : x->dtype, x->rank, x->shape, NULL) : NULL;
    if (!out || !out->size) return out;
    hd_status status = hd_launch(x->queue, hd_range((size_t)length, (size_t)(x->size / length)),
                                 hd_routine_tables[x->dtype]->sort_short_rows, gives_order ? NULL : out->data,
                                 gives_order ? out->data : NULL, rows->data);
    return hd_result_if(out, hd_went_well(x->queue, status));
}

// Along the last axis.
static hd_array *sort_ascending(const hd_array *x, bool gives_order) {
    if (!x) return NULL;
    int64_t length = x->shape[x->rank - 1];
    if (length <= SHORT_ROW || !x->size) return sort_short_rows(x, length, gives_order);
    bool takes_each_row = length == x->size || length >= LONG_ROW || hd_is_on_cpu(x);
    return takes_each_row && hd_dtype_kind(x->dtype) != KIND_COMPLEX ? sort_one_by_one(x, length, gives_order)
                                                                     : sort_together(x, length, gives_order);
}

static hd_array *reversed(const hd_array *x) {
    const hd_index backward[] = {{.kind = HD_INDEX_ELLIPSIS}, {HD_INDEX_SLICE, INT64_MAX, INT64_MIN, -1, NULL}};
    return hd_array_get(x, 2, backward);
}

// Reversing both before and after keeps equal elements in their order.
static hd_array *sort_descending(const hd_array *x, bool gives_order) {
    HAS_TEMPORARIES;
    const hd_array *sorted = TEMPORARY(reversed(TEMPORARY(sort_ascending(TEMPORARY(reversed(x)), gives_order))));
    if (!sorted || !gives_order) return hd_as_packed(sorted);
    return hd_array_binary(HD_OP_SUBTRACT, TEMPORARY(hd_integer(x->shape[x->rank - 1] - 1)), sorted);
}

static hd_array *sort(const hd_array *x, int64_t axis, bool is_descending, bool gives_order) {
    if (!hd_is_placed(x) || !hd_check_axis(&axis, x->rank)) return NULL;
    HAS_TEMPORARIES;
    const hd_array *rows = TEMPORARY(hd_move_axis(x, (int)axis, x->rank - 1));
    return hd_move_axis(TEMPORARY((is_descending ? sort_descending : sort_ascending)(rows, gives_order)), x->rank - 1,
                        (int)axis);
}

hd_array *hd_array_sort(const hd_array *x, int64_t axis, bool is_descending) {
    return sort(x, axis, is_descending, false);
}
hd_array *hd_array_argsort(const hd_array *x, int64_t axis, bool is_descending) {
    return sort(x, axis, is_descending, true);
}
