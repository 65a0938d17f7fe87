// Copies and conversions.
#include "algorithm/library.h"
#include "array/core.h"

static bool fill(const hd_array *to, const hd_array *constant) {
    if (hd_is_dense(to))
        return hd_went_well(to->queue,
                            hd_fill_(to->queue, to->data, constant->data, hd_dtype_bytes(to->dtype), (size_t)to->size));
    HAS_TEMPORARIES;
    return hd_copy_elements(to, TEMPORARY(hd_as_placed(constant, hd_home_of(to))));
}

bool hd_copy_elements(const hd_array *to, const hd_array *from) {
    if (!to || !from) return false;
    if (!to->size) return true;
    if (!from->queue) return fill(to, from);
    loop plan;
    hd_plan_loop(&plan, (const hd_array *[]){to, from}, 2);
    int64_t bytes = (int64_t)hd_dtype_bytes(to->dtype);
    int rank = plan.rank < HD_MOST_RANK_ ? plan.rank : HD_MOST_RANK_;
    size_t extents[HD_MOST_RANK_];
    ptrdiff_t to_steps[HD_MOST_RANK_], from_steps[HD_MOST_RANK_];
    for (int a = 0; a < rank; a++) {
        extents[a] = (size_t)plan.axes[a].extent;
        to_steps[a] = plan.axes[a].strides[0] * bytes;
        from_steps[a] = plan.axes[a].strides[1] * bytes;
    }
    hd_status status = HD_OK;
    for (int64_t i = 0; i < hd_outer_size(&plan, rank) && status == HD_OK; i++)
        status = hd_library_transfer_(to->queue, (unsigned)rank, extents, (size_t)bytes,
                                      (char *)to->data + hd_outer_offset(&plan, rank, 0, i) * bytes, to_steps,
                                      (char *)from->data + hd_outer_offset(&plan, rank, 1, i) * bytes, from_steps);
    return hd_went_well(to->queue, status);
}

static hd_array *filled_from(hd_array *made, const hd_array *x) {
    return hd_result_if(made, hd_copy_elements(made, x));
}

hd_array *hd_spread(const hd_array *x, const hd_array *model) {
    return x ? filled_from(hd_empty_as(hd_home_of(model), x->dtype, model->rank, model->shape, model), x) : NULL;
}

static hd_array *packed_copy(const hd_array *x, home at) {
    return filled_from(hd_empty_as(at, x->dtype, x->rank, x->shape, NULL), x);
}

hd_array *hd_as_packed(const hd_array *x) {
    return x && !hd_is_packed(x) ? packed_copy(x, hd_home_of(x)) : hd_array_retain(x);
}
hd_array *hd_as_dense(const hd_array *x) { return x && !hd_is_dense(x) ? hd_spread(x, x) : hd_array_retain(x); }
hd_array *hd_as_placed(const hd_array *x, home at) { return x && !x->queue ? packed_copy(x, at) : hd_array_retain(x); }

hd_array *hd_as_aligned(const hd_array *x, size_t bytes) {
    return x && (uintptr_t)x->data % bytes ? packed_copy(x, hd_home_of(x)) : hd_as_packed(x);
}

bool hd_clear(const hd_array *x) {
    HAS_TEMPORARIES;
    return x && hd_copy_elements(x, TEMPORARY(hd_array_constant(x->dtype, &(any_element){0})));
}

hd_array *hd_resized(const hd_array *x, int axis, int64_t extent) {
    if (!x || extent <= x->shape[axis]) return hd_head(x, axis, extent);
    HAS_TEMPORARIES;
    hd_array *out = hd_empty_along(x, x->dtype, axis, extent);
    return hd_result_if(out, hd_clear(out) && hd_copy_elements(TEMPORARY(hd_head(out, axis, x->shape[axis])), x));
}

static const map_kernels *find_cast(hd_dtype from, hd_dtype to) {
    static const cast_table *const tables[] = {HD_FOR_DTYPES(HD_TABLE_OF, hd_casts_)};
    if (!(*tables[from])[to].kernels[0] && hd_dtype_kind(to) == KIND_UNSIGNED)
        to = hd_dtype_of(KIND_SIGNED, hd_dtype_bytes(to));
    return &(*tables[from])[to];
}

static bool check_conversion(hd_dtype from, hd_dtype to) {
    if (!hd_dtype_bytes(to)) return hd_refuse(HD_ERROR_DTYPE, "%d is not an hd_dtype", (int)to);
    if (find_cast(from, to)->kernels[0]) return true;
    return hd_refuse(HD_ERROR_DTYPE, "converting %s to %s would lose the imaginary parts; take the real parts first",
                     hd_dtype_name(from), hd_dtype_name(to));
}

hd_array *hd_array_convert(const hd_array *x, hd_dtype dtype) {
    if (!hd_is_placed(x) || !check_conversion(x->dtype, dtype)) return NULL;
    if (x->dtype == dtype) return hd_spread(x, x);
    hd_array *made = hd_empty_as(hd_home_of(x), dtype, x->rank, x->shape, x);
    return hd_result_if(made, hd_map(find_cast(x->dtype, dtype), made, &x, 1, false));
}

static bool truncates(hd_dtype from, hd_dtype to) {
    return hd_dtype_kind(from) >= KIND_FLOAT && to != HD_BOOL && hd_dtype_kind(to) < KIND_FLOAT;
}

hd_array *hd_as_dtype(const hd_array *x, hd_dtype dtype) {
    if (!x || x->dtype == dtype) return hd_array_retain(x);
    if (x->queue || truncates(x->dtype, dtype)) return hd_array_convert(x, dtype);
    if (!check_conversion(x->dtype, dtype)) return NULL;
    any_element value = hd_convert_value(x->data, x->dtype, dtype);
    return hd_array_constant(dtype, &value);
}

bool hd_check_writable(const hd_array *x) {
    return !x->is_read_only || hd_refuse(HD_ERROR_ARGUMENT, "the destination is read-only; store into a copy of it");
}

// As in NumPy, the source may have more dimensions, if those have one index.
hd_array *hd_as_source(const hd_array *x, const hd_array *to, int rank, const int64_t *shape) {
    HAS_TEMPORARIES;
    home at;
    if (!hd_common_home((const hd_array *[]){to, x}, 2, &at)) return NULL;
    if (truncates(x->dtype, to->dtype)) x = TEMPORARY(hd_as_placed(x, at));
    x = TEMPORARY(hd_as_dtype(x, to->dtype));
    if (!x || !x->queue) return hd_array_retain(x);
    int extra = 0;
    while (x->rank - extra > rank && x->shape[extra] == 1) extra++;
    if (extra) x = TEMPORARY(hd_array_reshape(x, x->rank - extra, x->shape + extra, HD_COPY_NEVER));
    if (x && hd_overlap(to, x)) x = TEMPORARY(hd_spread(x, x));
    return hd_array_broadcast(x, rank, shape);
}

bool hd_assign(const hd_array *to, const hd_array *from) {
    if (!to || !hd_is_given(from) || !hd_check_writable(to)) return false;
    // Python's `x[i] += y` ends by storing x[i] in itself.
    if (to->queue == from->queue && hd_overlap(to, from) && !hd_could_clobber(to, from)) return true;
    HAS_TEMPORARIES;
    return hd_copy_elements(to, TEMPORARY(hd_as_source(from, to, to->rank, to->shape)));
}

static size_t bytes_of(const hd_array *x) { return (size_t)x->size * hd_dtype_bytes(x->dtype); }

static bool copy_and_wait(hd_queue *queue, void *to, const hd_array *from) {
    return hd_finished_well(queue, hd_copy(queue, to, from->data, bytes_of(from)));
}

hd_status hd_array_read(const hd_array *x, void *to) {
    HAS_TEMPORARIES;
    x = hd_is_placed(x) ? TEMPORARY(hd_as_packed(x)) : NULL;
    return hd_status_of(x && copy_and_wait(x->queue, to, x));
}

hd_array *hd_array_copy_to(const hd_array *x, hd_queue *queue, hd_space space) {
    if (!hd_is_given(x)) return NULL;
    if (!x->queue || x->queue == queue) return packed_copy(x, (home){queue, space});
    HAS_TEMPORARIES;
    x = TEMPORARY(hd_as_packed(x));
    hd_array *made = x ? hd_array_empty(queue, space, x->dtype, x->rank, x->shape) : NULL;
    // The copy goes to the queue of a GPU, and after the source's own work.
    bool is_upload = made && hd_is_on_cpu(x);
    return hd_result_if(made, made && (!is_upload || hd_went_well(NULL, hd_wait(x->queue))) &&
                                  copy_and_wait(is_upload ? queue : x->queue, made->data, x));
}
