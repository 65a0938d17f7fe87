#include "runtime/library.h"

#include "runtime/queue.h"

#include <stdarg.h>
#include <stdio.h>

hd_status hd_library_begin_(hd_queue *queue, const char *call) {
    if (!queue) return hd_fail_no_queue(call);
    TRY(hd_queue_begin(queue));
    queue->library_call = call;
    return HD_OK;
}

hd_status hd_library_end_(hd_queue *queue) {
    queue->library_call = NULL;
    return hd_queue_end(queue, hd_queue_status(queue));
}

static hd_status record(hd_queue *queue, hd_status status) {
    if (status == HD_OK) return HD_OK;
    return hd_queue_record(queue, hd_prefix_error(status, "%s on %s failed", queue->library_call, queue->device->id));
}

hd_status hd_library_scratch_(hd_queue *queue, size_t bytes, void **memory) {
    bool is_new;
    return record(queue, hd_scratch_reserve(queue, HD_SCRATCH_ALGORITHM, bytes, memory, &is_new));
}

hd_status hd_library_refuse_(hd_queue *queue, hd_status status, const char *format, ...) {
    hd_message reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.text, sizeof reason.text, format, arguments);
    va_end(arguments);
    return record(queue, hd_restore_error(status, &reason));
}
