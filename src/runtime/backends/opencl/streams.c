// Contexts, command queues and events.
#include "runtime/backends/opencl/opencl.h"
#include "runtime/devices.h"

#include <stdatomic.h>
#include <stdlib.h>

// Takes over a reference. The first context to be offered becomes the device's.
static void offer_context(hd_cl_device *state, cl_context context) {
    cl_context none = NULL;
    if (!atomic_compare_exchange_strong(&state->context, &none, context)) hd_cl.clReleaseContext(context);
}

static hd_status open_context(hd_cl_device *state) {
    if (state->context) return HD_OK;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)state->platform, 0};
    cl_context context;
    TRY(CL_MAKE(context, clCreateContext, properties, 1, &state->id, NULL, NULL));
    offer_context(state, context);
    return HD_OK;
}

// Takes over a reference.
static hd_status list_stream(hd_cl_device *state, cl_command_queue stream) {
    pthread_mutex_lock(&state->streams_lock);
    hd_status status = hd_cl_set_add(&state->streams, stream);
    pthread_mutex_unlock(&state->streams_lock);
    if (status != HD_OK) hd_cl.clReleaseCommandQueue(stream);
    return status;
}

// From the last to the first: a stream that is unlisted meanwhile only moves the last one down.
void hd_cl_finish_streams(hd_device *device) {
    hd_cl_device *state = hd_cl_device_of(device);
    for (size_t left = SIZE_MAX;;) {
        pthread_mutex_lock(&state->streams_lock);
        if (left > state->streams.count) left = state->streams.count;
        cl_command_queue stream = left ? state->streams.items[--left] : NULL;
        if (stream) hd_cl.clRetainCommandQueue(stream);
        pthread_mutex_unlock(&state->streams_lock);
        if (!stream) return;
        hd_cl.clFinish(stream);
        hd_cl.clReleaseCommandQueue(stream);
    }
}

hd_status hd_cl_stream_create(hd_device *device, void **stream) {
    static const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    hd_cl_device *state = hd_cl_device_of(device);
    TRY(open_context(state));
    cl_command_queue made;
    TRY(CL_MAKE(made, clCreateCommandQueueWithProperties, state->context, state->id, properties));
    TRY(list_stream(state, made));
    *stream = made;
    return HD_OK;
}

void hd_cl_stream_release(hd_device *device, void *stream) {
    if (!stream) return;
    hd_cl_device *state = hd_cl_device_of(device);
    pthread_mutex_lock(&state->streams_lock);
    hd_cl_set_remove(&state->streams, stream);
    pthread_mutex_unlock(&state->streams_lock);
    hd_cl.clReleaseCommandQueue(stream);
}

// OpenCL has no default stream, so each device gets one when it is first wanted.
hd_status hd_cl_resolve_stream(hd_device *device, void *stream, cl_command_queue *out) {
    hd_cl_device *state = hd_cl_device_of(device);
    if (!stream && !state->default_stream) {
        void *made = NULL;
        cl_command_queue none = NULL;
        TRY(hd_cl_stream_create(device, &made));
        if (!atomic_compare_exchange_strong(&state->default_stream, &none, made)) hd_cl_stream_release(device, made);
    }
    *out = stream ? stream : state->default_stream;
    return HD_OK;
}

// Memory and programs belong to one context. If the device has none yet, it takes the caller's.
hd_status hd_cl_stream_check_foreign(hd_device *device, void *stream) {
    hd_cl_device *state = hd_cl_device_of(device);
    if (!stream) return hd_cl_resolve_stream(device, NULL, &(cl_command_queue){NULL});
    cl_device_id id;
    cl_context context;
    cl_command_queue_properties properties;
    TRY(CL_CALL(clGetCommandQueueInfo, stream, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    TRY(CL_CALL(clGetCommandQueueInfo, stream, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(CL_CALL(clGetCommandQueueInfo, stream, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (id != state->id)
        return hd_fail(HD_ERROR_ARGUMENT, "the command queue belongs to another device; name that one in the "
                                          "selector, such as \"opencl:1\"");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return hd_fail(HD_ERROR_ARGUMENT, "the command queue runs out of order; pass an in-order one");
    TRY(CL_CALL(clRetainContext, context));
    offer_context(state, context);
    if (context != state->context)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "Heddle already works on this device in another context; wrap your command queue before any "
                       "other queue is made, or make it in the context that hd_queue_native gives");
    TRY(CL_CALL(clRetainCommandQueue, stream));
    return list_stream(state, stream);
}

hd_native hd_cl_stream_describe(hd_device *device, void *stream) {
    hd_cl_device *state = hd_cl_device_of(device);
    return (hd_native){stream ? stream : state->default_stream, state->context, (int)device->ordinal};
}

hd_status hd_cl_stream_wait(hd_device *device, void *stream) {
    cl_command_queue queue;
    TRY(hd_cl_resolve_stream(device, stream, &queue));
    return CL_CALL(clFinish, queue);
}

// A command queue can wait only for events of its own context.
hd_status hd_cl_stream_wait_event(hd_device *device, void *stream, void *event) {
    cl_command_queue queue;
    cl_context context;
    TRY(hd_cl_resolve_stream(device, stream, &queue));
    TRY(CL_CALL(clGetEventInfo, event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, NULL));
    if (context != hd_cl_device_of(device)->context) return hd_cl_event_wait(device, event);
    return CL_CALL(clEnqueueBarrierWithWaitList, queue, 1, &(cl_event){event}, NULL);
}

// Without the flush, a driver may hold the work back while another queue or the pool waits for it.
hd_status hd_cl_event_record(hd_device *device, void *stream, bool timed, void **event) {
    (void)timed;
    cl_command_queue queue;
    cl_event marker;
    TRY(hd_cl_resolve_stream(device, stream, &queue));
    TRY(CL_CALL(clEnqueueMarkerWithWaitList, queue, 0, NULL, &marker));
    if (*event) hd_cl_event_destroy(device, *event);
    *event = marker;
    return CL_CALL(clFlush, queue);
}

bool hd_cl_event_is_pending(hd_device *device, void *event) {
    (void)device;
    cl_int state = CL_QUEUED;
    hd_cl.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state > CL_COMPLETE;
}

hd_status hd_cl_event_wait(hd_device *device, void *event) {
    (void)device;
    return CL_CALL(clWaitForEvents, 1, &(cl_event){event});
}

hd_status hd_cl_event_elapsed(hd_device *device, void *start, void *end, double *seconds) {
    (void)device;
    cl_ulong start_ns, end_ns;
    TRY(CL_CALL(clGetEventProfilingInfo, start, CL_PROFILING_COMMAND_END, sizeof start_ns, &start_ns, NULL));
    TRY(CL_CALL(clGetEventProfilingInfo, end, CL_PROFILING_COMMAND_END, sizeof end_ns, &end_ns, NULL));
    *seconds = (double)(int64_t)(end_ns - start_ns) * 1e-9;
    return HD_OK;
}

void hd_cl_event_destroy(hd_device *device, void *event) {
    (void)device;
    hd_cl.clReleaseEvent(event);
}
