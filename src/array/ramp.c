// Evenly spaced values.
#include "array/core.h"

static bool is_real_constant(const hd_array *x) {
    if (!hd_is_given(x)) return false;
    return (!x->queue && x->dtype != HD_BOOL && hd_dtype_kind(x->dtype) != KIND_COMPLEX) ||
           hd_refuse(HD_ERROR_DTYPE, "a ramp's start and step are constants of an integer or floating dtype");
}

static any_element value_of(const hd_array *constant) {
    any_element value;
    memcpy(&value, constant->data, sizeof value);
    return value;
}

hd_array *hd_array_ramp(hd_queue *queue, hd_space space, const hd_array *start, const hd_array *step, int64_t count) {
    if (!is_real_constant(start) || !is_real_constant(step)) return NULL;
    HAS_TEMPORARIES;
    step = TEMPORARY(hd_as_dtype(step, start->dtype));
    hd_array *out = step ? hd_empty_list((home){queue, space}, start->dtype, count) : NULL;
    if (!out) return NULL;
    return hd_result_if(
        out, hd_went_well(queue, hd_launch(queue, hd_range((size_t)count), hd_routine_tables[out->dtype]->ramp,
                                           out->data, value_of(start), value_of(step))));
}

hd_array *hd_steps(home at, int64_t count, int64_t step) {
    HAS_TEMPORARIES;
    return hd_array_ramp(at.queue, at.space, TEMPORARY(hd_integer(0)), TEMPORARY(hd_integer(step)), count);
}

hd_array *hd_offsets_of(const hd_array *x, int rank) {
    if (!x) return NULL;
    HAS_TEMPORARIES;
    const hd_array *offsets = TEMPORARY(hd_steps(hd_home_of(x), 1, 0));
    for (int d = 0; d < rank && offsets; d++) {
        const hd_array *column = TEMPORARY(hd_array_reshape(offsets, 2, (int64_t[]){offsets->size, 1}, HD_COPY_NEVER));
        offsets = TEMPORARY(
            hd_array_binary(HD_OP_ADD, column, TEMPORARY(hd_steps(hd_home_of(x), x->shape[d], x->strides[d]))));
    }
    return hd_array_retain(offsets);
}
