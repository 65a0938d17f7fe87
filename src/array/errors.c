#include "array/core.h"
#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local hd_status last_status;

hd_status hd_array_status(void) { return last_status; }

void hd_set_error(hd_status status, const char *format, ...) {
    hd_message reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    last_status = hd_library_fail_(status, "%s", reason.text);
}

bool hd_went_well(hd_queue *queue, hd_status status) {
    if (status == HD_OK) return true;
    last_status = status;
    if (queue) hd_wait(queue);
    return false;
}

bool hd_is_given(const hd_array *x) {
    if (!x && last_status == HD_OK)
        hd_set_error(HD_ERROR_ARGUMENT, "an array is NULL; pass one that this library made");
    return x;
}

bool hd_is_placed(const hd_array *x) {
    if (!hd_is_given(x)) return false;
    if (!x->queue) hd_set_error(HD_ERROR_ARGUMENT, "a constant is on no queue; put it on one with hd_array_copy_to");
    return x->queue;
}

bool hd_check_axis(int64_t *axis, int rank) {
    if (*axis < -rank || *axis >= rank)
        return hd_refuse(HD_ERROR_AXIS, "axis %" PRId64 " is out of bounds for an array of %d dimensions", *axis, rank);
    if (*axis < 0) *axis += rank;
    return true;
}

shape_text hd_spell_shape(int rank, const int64_t *shape) {
    shape_text spelled = {"("};
    char *end = spelled.text + 1;
    for (int d = 0; d < rank; d++) end += sprintf(end, "%s%" PRId64, d ? ", " : "", shape[d]);
    sprintf(end, rank == 1 ? ",)" : ")");
    return spelled;
}
