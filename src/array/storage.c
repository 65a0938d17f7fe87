// Making and releasing arrays. A view holds a reference to the array that owns its memory.
#include "array/core.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct record {
    hd_array array;
    atomic_size_t references;
    struct record *owner; // of a view

    bool is_allocated, is_wrapped;
    void (*release)(void *context);
    void *context;

    int64_t numbers[]; // the shape and the strides, or a constant's value
} record;

bool hd_check_rank(int64_t rank) {
    if (rank >= 0 && rank <= MAX_RANK) return true;
    return hd_refuse(HD_ERROR_ARGUMENT, "an array has at most %d dimensions, and this would have %" PRId64, MAX_RANK,
                     rank);
}

static bool check_dtype(hd_queue *queue, hd_dtype dtype) {
    if (!hd_dtype_bytes(dtype)) return hd_refuse(HD_ERROR_DTYPE, "%d is not an hd_dtype", (int)dtype);
    if (!queue || hd_dtype_for(queue, dtype) == dtype) return true;
    return hd_refuse(HD_ERROR_DTYPE, "%s has no %s; use %s", hd_queue_device_id(queue), hd_dtype_name(dtype),
                     hd_dtype_name(hd_dtype_for(queue, dtype)));
}

// An empty array's other extents count too, since its strides are their products.
static bool count_elements(int rank, const int64_t *shape, hd_dtype dtype, int64_t *size) {
    int64_t bytes = (int64_t)hd_dtype_bytes(dtype);
    *size = 1;
    for (int d = 0; d < rank; d++) {
        if (shape[d] < 0)
            return hd_refuse(HD_ERROR_ARGUMENT, "the shape %s has a negative extent", hd_spell_shape(rank, shape).text);
        if (shape[d] && __builtin_mul_overflow(bytes, shape[d], &bytes))
            return hd_refuse(HD_ERROR_ARGUMENT, "an array of shape %s is too big: it would have 2^63 bytes or more",
                             hd_spell_shape(rank, shape).text);
        *size *= shape[d];
    }
    return true;
}

// Its data and strides are still to be set.
static record *new_record(home at, hd_dtype dtype, int rank, const int64_t *shape) {
    int64_t size = 0;
    if (!hd_check_rank(rank) || !check_dtype(at.queue, dtype) || !count_elements(rank, shape, dtype, &size))
        return NULL;
    record *made = malloc(sizeof *made + hd_max(2 * sizeof *shape * (size_t)rank, sizeof(any_element)));
    if (!made) return hd_refuse(HD_ERROR_MEMORY, "the host is out of memory; free some");
    *made = (record){{NULL, at.queue, dtype, at.space, false, rank, size, made->numbers, made->numbers + rank},
                     .references = 1};
    for (int d = 0; d < rank; d++) made->numbers[d] = shape[d];
    return made;
}

static int64_t *strides_of(record *x) { return x->numbers + x->array.rank; }

static void pack_strides(record *x, const hd_array *model) {
    int order[MAX_RANK];
    if (model) hd_order_axes(model, order);
    int64_t stride = 1;
    for (int place = x->array.rank - 1; place >= 0; place--) {
        int d = model ? order[place] : place;
        strides_of(x)[d] = stride;
        stride *= x->array.shape[d] ? x->array.shape[d] : 1;
    }
}

static bool check_queue(const hd_queue *queue) {
    if (!queue) hd_set_error(HD_ERROR_ARGUMENT, "an array's queue is NULL; check the result of hd_queue_create");
    return queue;
}

typedef void *allocator(hd_queue *queue, hd_space space, size_t bytes);

static hd_array *empty_from(allocator *allocate, home at, hd_dtype dtype, int rank, const int64_t *shape,
                            const hd_array *model) {
    record *made = check_queue(at.queue) ? new_record(at, dtype, rank, shape) : NULL;
    if (!made) return NULL;
    pack_strides(made, model);
    made->array.data = allocate(at.queue, at.space, (size_t)made->array.size * hd_dtype_bytes(dtype));
    made->is_allocated = made->array.data;
    hd_status failure = (unsigned)at.space < HD_PLAIN ? HD_ERROR_MEMORY : HD_ERROR_ARGUMENT;
    return hd_result_if(&made->array, hd_went_well(NULL, made->is_allocated ? HD_OK : failure));
}

hd_array *hd_empty_as(home at, hd_dtype dtype, int rank, const int64_t *shape, const hd_array *model) {
    return empty_from(hd_library_alloc_in_order_, at, dtype, rank, shape, model);
}

hd_array *hd_array_empty(hd_queue *queue, hd_space space, hd_dtype dtype, int rank, const int64_t *shape) {
    return empty_from(hd_alloc, (home){queue, space}, dtype, rank, shape, NULL);
}

hd_array *hd_empty_list(home at, hd_dtype dtype, int64_t size) { return hd_empty_as(at, dtype, 1, &size, NULL); }

hd_array *hd_empty_along(const hd_array *x, hd_dtype dtype, int axis, int64_t extent) {
    layout wanted = hd_layout_of(x);
    wanted.shape[axis] = extent;
    return hd_empty_as(hd_home_of(x), dtype, x->rank, wanted.shape, NULL);
}

static bool check_foreign(const hd_array *x) {
    size_t alignment = hd_min(hd_dtype_bytes(x->dtype), sizeof(uint64_t));
    if (!x->size) return true;
    if (!x->data || (uintptr_t)x->data % alignment)
        return hd_refuse(HD_ERROR_ARGUMENT, "memory at %p is not aligned to the %zu bytes that %s needs; copy it",
                         x->data, alignment, hd_dtype_name(x->dtype));
    if (hd_library_reaches_(x->queue, x->data)) return true;
    return hd_refuse(HD_ERROR_ARGUMENT, "%s cannot reach the memory at %p; copy it there", hd_queue_device_id(x->queue),
                     x->data);
}

static bool repeats_elements(const hd_array *x) {
    for (int d = 0; d < x->rank; d++)
        if (x->shape[d] > 1 && !x->strides[d]) return true;
    return false;
}

hd_array *hd_array_wrap(const hd_array *of, void (*release)(void *context), void *context) {
    if (!hd_is_given(of) || !check_queue(of->queue)) return NULL;
    home at = {of->queue, (unsigned)of->space < HD_PLAIN ? of->space : HD_DEVICE};
    record *made = new_record(at, of->dtype, of->rank, of->shape);
    if (!made) return NULL;
    pack_strides(made, NULL);
    for (int d = 0; of->strides && d < of->rank; d++) strides_of(made)[d] = of->strides[d];
    made->array.data = of->data;
    made->array.is_read_only = of->is_read_only || (made->array.size && repeats_elements(&made->array));
    made->is_wrapped = check_foreign(&made->array);
    made->release = release;
    made->context = context;
    return hd_result_if(&made->array, made->is_wrapped);
}

hd_array *hd_array_constant(hd_dtype dtype, const void *value) {
    if (!value) return hd_refuse(HD_ERROR_ARGUMENT, "a constant's value is NULL; pass its address");
    record *made = new_record((home){NULL, HD_HOST}, dtype, 0, NULL);
    if (!made) return NULL;
    memset(made->numbers, 0, sizeof(any_element));
    made->array.data = memcpy(made->numbers, value, hd_dtype_bytes(dtype));
    made->array.is_read_only = true;
    return &made->array;
}

hd_array *hd_view_as(const hd_array *x, hd_dtype dtype, const layout *of) {
    record *made = new_record(hd_home_of(x), dtype, of->rank, of->shape), *viewed = (record *)x;
    if (!made) return NULL;
    memcpy(strides_of(made), of->strides, (size_t)of->rank * sizeof *of->strides);
    made->array.data = (char *)x->data + (made->array.size ? of->offset * (int64_t)hd_dtype_bytes(dtype) : 0);
    made->array.is_read_only = x->is_read_only;
    made->owner = (record *)hd_array_retain(viewed->owner ? &viewed->owner->array : x);
    return &made->array;
}

hd_array *hd_view_of(const hd_array *x, const layout *of) { return hd_view_as(x, x->dtype, of); }

hd_array *hd_part_of(const hd_array *x, bool is_imaginary) {
    layout parts = hd_layout_of(x);
    for (int d = 0; d < x->rank; d++) parts.strides[d] *= 2;
    parts.offset = is_imaginary;
    return hd_view_as(x, hd_real_dtype(x->dtype), &parts);
}

hd_array *hd_array_retain(const hd_array *x) {
    if (hd_is_given(x)) atomic_fetch_add_explicit(&((record *)x)->references, 1, memory_order_relaxed);
    return (hd_array *)x;
}

void hd_array_release(hd_array *x) {
    record *released = (record *)x;
    if (!x || --released->references) return;
    if (released->owner) hd_array_release(&released->owner->array);
    if (released->is_allocated) hd_library_free_in_order_(x->queue, x->data);
    if (released->is_wrapped && released->release) {
        hd_library_wait_(x->queue);
        released->release(released->context);
    }
    free(released);
}

void hd_release_temporaries(temporaries *all) {
    while (all->count) hd_array_release(all->arrays[--all->count]);
}

hd_array *hd_result_if(hd_array *x, bool went_well) {
    if (went_well) return x;
    hd_array_release(x);
    return NULL;
}

static bool refuse_queues(hd_queue *a, hd_queue *b) {
    if (hd_queue_device(a) == hd_queue_device(b))
        return hd_refuse(HD_ERROR_ARGUMENT, "the operands are on two queues of %s; copy one to the other's queue",
                         hd_queue_device_id(a));
    return hd_refuse(HD_ERROR_ARGUMENT, "the operands are on %s and on %s; copy one to the other's device",
                     hd_queue_device_id(a), hd_queue_device_id(b));
}

bool hd_common_home(const hd_array *const *operands, int count, home *out) {
    *out = (home){NULL, HD_HOST};
    for (int i = 0; i < count; i++) {
        const hd_array *x = operands[i];
        if (!hd_is_given(x)) return false;
        if (!x->queue) continue;
        if (out->queue && out->queue != x->queue) return refuse_queues(out->queue, x->queue);
        out->queue = x->queue;
        if (out->space == HD_HOST || x->space == HD_DEVICE) out->space = x->space;
    }
    return out->queue || hd_is_placed(operands[0]);
}
