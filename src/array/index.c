// Subscripts, by NumPy's rules. Integers and slices make a view. Arrays among them become offsets from that view.
#include "array/core.h"

typedef struct {
    const hd_array *x;
    int axis; // the next of `x`
    layout view;

    hd_array *offsets;   // the sum so far, or NULL
    int place;           // of their dimensions among the view's, or -1
    bool has_arrays;     // and so integers count as arrays for that place
    bool follows_arrays; // whether the last part was one of those
} subscript;

static bool is_mask(const hd_index *index) { return index->kind == HD_INDEX_ARRAY && index->array->dtype == HD_BOOL; }

static int axes_taken_by(const hd_index *index) {
    if (is_mask(index)) return index->array->rank;
    return index->kind != HD_INDEX_NEW_AXIS && index->kind != HD_INDEX_ELLIPSIS;
}

static bool check_part(const hd_array *x, const hd_index *index) {
    if ((unsigned)index->kind > HD_INDEX_ARRAY)
        return hd_refuse(HD_ERROR_ARGUMENT, "%d is not an hd_index_kind", (int)index->kind);
    if (index->kind == HD_INDEX_SLICE && !index->step)
        return hd_refuse(HD_ERROR_ARGUMENT, "a slice's step cannot be 0");
    if (index->kind != HD_INDEX_ARRAY) return true;
    home at;
    if (!hd_is_placed(index->array) || !hd_common_home((const hd_array *[]){x, index->array}, 2, &at)) return false;
    return hd_dtype_kind(index->array->dtype) < KIND_FLOAT ||
           hd_refuse(HD_ERROR_INDEX, "an array of indices has an integer or boolean dtype, and not %s",
                     hd_dtype_name(index->array->dtype));
}

// Gives how many axes an ellipsis stands for, or -1.
static int survey(subscript *so_far, int count, const hd_index *indices) {
    int64_t taken = 0, ellipses = 0;
    for (int i = 0; i < count; i++) {
        if (!check_part(so_far->x, &indices[i])) return -1;
        taken += axes_taken_by(&indices[i]);
        ellipses += indices[i].kind == HD_INDEX_ELLIPSIS;
        so_far->has_arrays |= indices[i].kind == HD_INDEX_ARRAY;
    }
    if (ellipses <= 1 && taken <= so_far->x->rank) return so_far->x->rank - (int)taken;
    if (ellipses > 1)
        hd_set_error(HD_ERROR_INDEX, "a subscript can have only one ellipsis");
    else
        hd_set_error(HD_ERROR_INDEX, "too many indices: %" PRId64 " for an array of shape %s", taken,
                     SHAPE_OF(so_far->x));
    return -1;
}

static bool add_axis(subscript *so_far, int64_t extent, int64_t stride) {
    layout *view = &so_far->view;
    if (view->rank == MAX_RANK)
        return hd_refuse(HD_ERROR_INDEX, "the result would have more than %d dimensions", MAX_RANK);
    view->shape[view->rank] = extent;
    view->strides[view->rank++] = stride;
    return true;
}

static bool keep_axes(subscript *so_far, int count) {
    for (; count; count--, so_far->axis++)
        if (!add_axis(so_far, so_far->x->shape[so_far->axis], so_far->x->strides[so_far->axis])) return false;
    return true;
}

static int64_t clamp_end(int64_t end, int64_t extent, bool is_backward) {
    if (end < -extent) return is_backward ? -1 : 0;
    if (end >= extent) return is_backward ? extent - 1 : extent;
    return end < 0 ? end + extent : end;
}

static bool take_slice(subscript *so_far, const hd_index *slice) {
    int64_t extent = so_far->x->shape[so_far->axis], stride = so_far->x->strides[so_far->axis++];
    bool is_backward = slice->step < 0;
    int64_t start = clamp_end(slice->start, extent, is_backward), stop = clamp_end(slice->stop, extent, is_backward);
    int64_t last = is_backward ? stop + 1 : stop - 1;
    int64_t length = (is_backward ? last <= start : start <= last) * ((last - start) / slice->step + 1);
    if (length) so_far->view.offset += start * stride;
    return add_axis(so_far, length, length > 1 ? stride * slice->step : stride);
}

static bool check_bounds(const subscript *so_far, int64_t index) {
    int64_t extent = so_far->x->shape[so_far->axis];
    return (index >= -extent && index < extent) ||
           hd_refuse(HD_ERROR_INDEX, "index %" PRId64 " is out of bounds for axis %d with size %" PRId64, index,
                     so_far->axis, extent);
}

static bool take_one(subscript *so_far, int64_t index) {
    if (!check_bounds(so_far, index)) return false;
    so_far->view.offset +=
        (index < 0 ? index + so_far->x->shape[so_far->axis] : index) * so_far->x->strides[so_far->axis];
    so_far->axis++;
    return true;
}

static bool add_offsets(subscript *so_far, const hd_array *more) {
    if (!more) return false;
    HAS_TEMPORARIES;
    const hd_array *earlier = TEMPORARY(so_far->offsets);
    so_far->offsets = NULL;
    layout both = hd_layout_of(more);
    if (earlier && !hd_broadcast_with(&both, earlier->rank, earlier->shape))
        return hd_refuse(HD_ERROR_INDEX, "arrays of indices could not be broadcast together with shapes %s %s",
                         SHAPE_OF(earlier), SHAPE_OF(more));
    so_far->offsets = earlier ? hd_array_binary(HD_OP_ADD, earlier, more) : hd_array_retain(more);
    return so_far->offsets;
}

static bool take_integers(subscript *so_far, const hd_array *given) {
    HAS_TEMPORARIES;
    const hd_array *x = so_far->x, *indices = TEMPORARY(hd_as_packed(TEMPORARY(hd_as_dtype(given, HD_INT64))));
    hd_array *offsets =
        indices ? TEMPORARY(hd_empty_as(hd_home_of(x), HD_INT64, given->rank, given->shape, NULL)) : NULL;
    if (!offsets) return false;
    if (given->size) {
        int64_t least = 0, greatest = 0;
        hd_status status =
            hd_launch(x->queue, hd_range((size_t)given->size), hd_array_offsets, offsets->data, indices->data,
                      x->shape[so_far->axis], x->strides[so_far->axis], &least, &greatest);
        if (!hd_finished_well(x->queue, status)) return false;
        if (least < 0 && given->dtype == HD_UINT64)
            return hd_refuse(HD_ERROR_INDEX, "index %" PRIu64 " is out of bounds for axis %d", (uint64_t)least,
                             so_far->axis);
        if (!check_bounds(so_far, greatest) || !check_bounds(so_far, least)) return false;
    }
    so_far->axis++;
    return add_offsets(so_far, offsets);
}

static bool take_mask(subscript *so_far, const hd_array *mask) {
    const hd_array *x = so_far->x;
    layout covered = {.rank = mask->rank};
    for (int d = 0; d < mask->rank; d++, so_far->axis++) {
        covered.shape[d] = mask->shape[d];
        covered.strides[d] = x->strides[so_far->axis];
        if (mask->shape[d] && mask->shape[d] != x->shape[so_far->axis]) // the standard lets 0 match any extent
            return hd_refuse(HD_ERROR_INDEX, "a mask of shape %s does not match an array of shape %s along axis %d",
                             SHAPE_OF(mask), SHAPE_OF(x), so_far->axis);
    }
    HAS_TEMPORARIES;
    const hd_array *all = TEMPORARY(hd_offsets_of(TEMPORARY(hd_view_of(x, &covered)), mask->rank));
    return add_offsets(so_far, TEMPORARY(hd_compress(all, mask)));
}

// Arrays that stand together leave their dimensions there. Any others go first.
static void track_place(subscript *so_far, hd_index_kind kind) {
    bool is_array = so_far->has_arrays && (kind == HD_INDEX_ARRAY || kind == HD_INDEX_AT);
    if (is_array && !so_far->follows_arrays) so_far->place = so_far->place < 0 ? so_far->view.rank : 0;
    so_far->follows_arrays = is_array;
}

static bool take_part(subscript *so_far, const hd_index *index, int spare_axes) {
    track_place(so_far, index->kind);
    switch (index->kind) {
    case HD_INDEX_AT: return take_one(so_far, index->start);
    case HD_INDEX_SLICE: return take_slice(so_far, index);
    case HD_INDEX_NEW_AXIS: return add_axis(so_far, 1, 0);
    case HD_INDEX_ELLIPSIS: return keep_axes(so_far, spare_axes);
    default: return is_mask(index) ? take_mask(so_far, index->array) : take_integers(so_far, index->array);
    }
}

// The view and the offsets are the caller's to release. The view is NULL on failure.
static selection select_from(const hd_array *x, int count, const hd_index *indices) {
    subscript so_far = {x, .place = -1};
    int spare_axes = hd_is_placed(x) ? survey(&so_far, count, indices) : -1;
    bool went_well = spare_axes >= 0;
    for (int i = 0; i < count && went_well; i++) went_well = take_part(&so_far, &indices[i], spare_axes);
    went_well = went_well && keep_axes(&so_far, x->rank - so_far.axis);
    return (selection){went_well ? hd_view_of(x, &so_far.view) : NULL, so_far.offsets, so_far.place};
}

// Such a subscript needs no offsets.
static const hd_array *whole_mask(const hd_array *x, int count, const hd_index *indices) {
    const hd_array *mask = x && count == 1 && indices->kind == HD_INDEX_ARRAY ? indices->array : NULL;
    return mask && x->queue && mask->queue == x->queue && mask->dtype == HD_BOOL && hd_have_one_shape(x, mask) ? mask
                                                                                                               : NULL;
}

hd_array *hd_array_get(const hd_array *x, int count, const hd_index *indices) {
    if (whole_mask(x, count, indices)) return hd_compress(x, indices->array);
    HAS_TEMPORARIES;
    selection of = select_from(x, count, indices);
    TEMPORARY((hd_array *)of.view), TEMPORARY((hd_array *)of.offsets);
    return of.offsets ? hd_gather(&of) : hd_array_retain(of.view);
}

static bool set_where(const hd_array *x, const hd_array *mask, const hd_array *value) {
    HAS_TEMPORARIES;
    if (hd_could_clobber(x, mask)) mask = TEMPORARY(hd_spread(mask, mask));
    const hd_array *inputs[] = {TEMPORARY(hd_as_source(value, x, 0, NULL)), x, mask};
    return hd_map(&hd_moves[hd_dtype_bytes(x->dtype)].where, x, inputs, 3, false);
}

static bool set(const hd_array *x, int count, const hd_index *indices, const hd_array *value) {
    if (!hd_is_placed(x) || !hd_is_given(value) || !hd_check_writable(x)) return false;
    if (!value->rank && whole_mask(x, count, indices)) return set_where(x, indices->array, value);
    HAS_TEMPORARIES;
    selection of = select_from(x, count, indices);
    TEMPORARY((hd_array *)of.view), TEMPORARY((hd_array *)of.offsets);
    if (!of.offsets) return hd_assign(of.view, value);
    // The offsets reach beyond the view.
    if (value->queue == x->queue && hd_overlap(x, value)) value = TEMPORARY(hd_spread(value, value));
    return hd_scatter(&of, value);
}

hd_status hd_array_set(const hd_array *x, int count, const hd_index *indices, const hd_array *value) {
    return hd_status_of(set(x, count, indices, value));
}
