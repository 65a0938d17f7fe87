#include "runtime/arithmetic.h"
#include "runtime/devices.h"
#include "runtime/graphs/recording.h"
#include "runtime/library.h"
#include "runtime/queue.h"
#include "runtime/trace/trace.h"

#include <heddle/event.h>
#include <stdlib.h>

struct hd_event {
    hd_device *device;
    void *handle;    // on a device with streams
    int64_t time_ns; // on one without, where an event has happened as soon as it is recorded
};

static hd_status fail_no_event(const char *call) {
    return hd_fail(HD_ERROR_ARGUMENT, "%s was given a NULL event; check the result of hd_event_record", call);
}

static hd_status record(hd_queue *queue, hd_event **out) {
    TRY(hd_recording_refuse(queue, "hd_event_record", "record the event before or after hd_graph_launch"));
    hd_device *device = queue->device;
    hd_event *event = malloc(sizeof *event);
    if (!event) return hd_fail_no_memory();
    *event = (hd_event){device, NULL, hd_now_ns()};
    hd_status status =
        hd_has_streams(device) ? device->backend->event_record(device, queue->stream, true, &event->handle) : HD_OK;
    if (status == HD_OK)
        *out = event;
    else
        hd_event_destroy(event);
    return status;
}

static hd_status queue_record(hd_queue *queue, hd_event **out) {
    if (!out) return hd_fail(HD_ERROR_ARGUMENT, "the new event has nowhere to go; pass the address of an hd_event *");
    *out = NULL;
    if (!queue) return hd_fail_no_queue("hd_event_record");
    TRY(hd_queue_begin(queue));
    return hd_queue_end(queue, record(queue, out));
}

hd_status hd_event_record(hd_queue *queue, hd_event **out) { return HD_TRACED_CALL(queue_record, queue, out); }

static hd_status await(hd_event *event) {
    if (!event) return fail_no_event("hd_event_wait");
    TRY(hd_device_check_fork(event->device));
    return event->handle ? event->device->backend->event_wait(event->device, event->handle) : HD_OK;
}

hd_status hd_event_wait(hd_event *event) { return HD_TRACED(HD_TRACE_WAIT, __func__, await, event); }

bool hd_library_is_pending_(hd_event *event) {
    return event->handle && !event->device->forked &&
           event->device->backend->event_is_pending(event->device, event->handle);
}

static hd_status hold_until(hd_queue *queue, hd_event *event) {
    if (!event) return fail_no_event("hd_queue_wait_event");
    TRY(hd_recording_refuse(queue, "hd_queue_wait_event", "wait for the event before hd_graph_launch"));
    hd_device *device = queue->device;
    if (!event->handle || event->device->backend != device->backend) return await(event);
    return device->backend->stream_wait_event(device, queue->stream, event->handle);
}

static hd_status queue_hold(hd_queue *queue, hd_event *event) {
    if (!queue) return hd_fail_no_queue("hd_queue_wait_event");
    TRY(hd_queue_begin(queue));
    return hd_queue_end(queue, hold_until(queue, event));
}

hd_status hd_queue_wait_event(hd_queue *queue, hd_event *event) { return HD_TRACED_CALL(queue_hold, queue, event); }

static hd_status measure(hd_event *start, hd_event *end, double *seconds) {
    if (!start || !end) return fail_no_event("hd_event_elapsed");
    if (!seconds) return hd_fail(HD_ERROR_ARGUMENT, "hd_event_elapsed needs the address of a double, not NULL");
    if (start->device != end->device)
        return hd_fail(HD_ERROR_ARGUMENT, "%s and %s have different clocks; time two events of one device",
                       start->device->id, end->device->id);
    TRY(await(start));
    TRY(await(end));
    if (start->handle) return start->device->backend->event_elapsed(start->device, start->handle, end->handle, seconds);
    *seconds = (double)(end->time_ns - start->time_ns) * 1e-9;
    return HD_OK;
}

hd_status hd_event_elapsed(hd_event *start, hd_event *end, double *seconds) {
    return HD_TRACED_CALL(measure, start, end, seconds);
}

void *hd_event_native(hd_event *event) { return event && hd_has_native_streams(event->device) ? event->handle : NULL; }

static void destroy(hd_event *event) {
    if (!event) return;
    if (event->handle && !event->device->forked) event->device->backend->event_destroy(event->device, event->handle);
    free(event);
}

void hd_event_destroy(hd_event *event) { HD_TRACED_VOID(__func__, destroy, event); }
