// Work is timed in one of three ways: by the host's clock, where it is done when the call returns; by CUPTI; or between
// two events.
#include "runtime/trace/work.h"

#include "runtime/arithmetic.h"
#include "runtime/queue.h"
#include "runtime/shape.h"
#include "runtime/trace/timeline.h"
#include "runtime/trace/trace.h"

#include <string.h>

static const hd_backend *untraced[HD_FAMILY_COUNT];
static atomic_bool cupti_tells_calls, cupti_tells_work;
static _Thread_local const hd_origin *assumed_origin;
static _Thread_local const hd_trace_event *in_hand;

void hd_trace_leave_to_cupti_(bool with_work) {
    cupti_tells_calls = true;
    cupti_tells_work = with_work;
}

bool hd_cupti_tells_calls(void) { return cupti_tells_calls; }
const hd_trace_event *hd_trace_work_in_hand_(void) { return in_hand; }
void hd_trace_assume_origin(const hd_origin *origin) { assumed_origin = origin; }

static const hd_backend *inner(const hd_device *device) { return untraced[device->backend->family]; }

static bool is_cuptis(const hd_device *device) { return cupti_tells_work && device->backend->family == HD_FAMILY_CUDA; }

hd_origin hd_trace_origin(const hd_device *device, const void *stream) {
    if (assumed_origin) return *assumed_origin;
    const hd_queue *queue = hd_trace_current_queue();
    bool is_queues = queue && queue->device == device && queue->stream == stream;
    return (hd_origin){hd_trace_thread(), is_queues ? queue->number : 0, hd_now_ns()};
}

static hd_status submit(hd_device *device, void *stream, hd_trace_event *work, hd_submit *action, void *context) {
    hd_origin origin = hd_trace_origin(device, stream);
    work->thread = origin.thread;
    work->queue = origin.queue;
    work->queued_ns = origin.time_ns;
    work->device = device->id;
    if (is_cuptis(device)) {
        in_hand = work;
        hd_status status = action(device, stream, context);
        in_hand = NULL;
        return status;
    }
    if (inner(device)->stream_create) return hd_timeline_submit(device, stream, work, action, context);

    work->time_ns = assumed_origin ? hd_now_ns() : origin.time_ns;
    hd_status status = action(device, stream, context);
    work->end_ns = hd_now_ns();
    hd_trace_tell_(work);
    return status;
}

typedef struct {
    const hd_function *function;
    hd_launch_block *block;
} launch_request;

static hd_status submit_launch(hd_device *device, void *stream, void *context) {
    const launch_request *request = context;
    return inner(device)->launch(device, stream, request->function, request->block);
}

// As the program gave it. The block counts groups, or a reduction's chunks.
static void describe_range(const hd_function *function, const hd_launch_block *block, hd_trace_event *work) {
    memcpy(work->range, block->size, sizeof work->range);
    if (function->traits->record_bytes) {
        hd_reduction_plan plan;
        memcpy(&plan, block->arguments + function->signature->argument_bytes - sizeof plan, sizeof plan);
        memcpy(work->range, plan.size, sizeof work->range);
        if (!plan.count) work->range[0] = 0;
    }
    for (int d = 0; d < 3 && hd_uses_groups(function) && !hd_is_chunked(function); d++)
        work->range[d] *= work->group[d] = block->group[d];
}

static hd_status launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    hd_trace_event work = {HD_TRACE_KERNEL, .name = function->signature->name};
    describe_range(function, block, &work);
    return submit(device, stream, &work, submit_launch, &(launch_request){function, block});
}

typedef struct {
    void *to;
    const void *from;
    size_t bytes;
} copy_request;

static hd_status submit_copy(hd_device *device, void *stream, void *context) {
    const copy_request *request = context;
    return inner(device)->copy(device, stream, request->to, request->from, request->bytes);
}

static hd_status copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes) {
    hd_trace_event work = {HD_TRACE_COPY, .bytes = bytes};
    if (!is_cuptis(device)) {
        hd_trace_mute_();
        work.space = hd_locate(to).space;
        work.from_space = hd_locate(from).space;
        hd_trace_unmute_();
    }
    return submit(device, stream, &work, submit_copy, &(copy_request){to, from, bytes});
}

// Events cannot time the steps of the driver's graph, so without CUPTI they are queued one by one.
static bool has_graphs(const hd_device *device) { return is_cuptis(device) && inner(device)->has_graphs(device); }

static hd_status submit_graph(hd_device *device, void *stream, void *graph) {
    return inner(device)->graph_launch(device, stream, graph);
}

static hd_status launch_graph(hd_device *device, void *stream, void *graph) {
    return submit(device, stream, &(hd_trace_event){.kind = HD_TRACE_CALL}, submit_graph, graph);
}

static hd_status wait_with(hd_status (*wait)(hd_device *, void *), hd_device *device, void *awaited) {
    bool is_hidden = !hd_trace_is_waiting();
    if (is_hidden) hd_trace_begin_(&(hd_trace_event){HD_TRACE_WAIT, .name = "wait", .device = device->id}, NULL);
    hd_status status = wait(device, awaited);
    if (is_hidden) hd_trace_end_(NULL, NULL);
    return status;
}

static hd_status wait_for_stream(hd_device *device, void *stream) {
    hd_status status = wait_with(inner(device)->stream_wait, device, stream);
    hd_timeline_collect(device, stream);
    return status;
}

static hd_status wait_for_event(hd_device *device, void *event) {
    return wait_with(inner(device)->event_wait, device, event);
}

static void destroy_stream(hd_device *device, void *stream) {
    hd_timeline_close(device, stream);
    inner(device)->stream_destroy(device, stream);
}

const hd_backend *hd_tracing(const hd_backend *backend) {
    static hd_backend traced[HD_FAMILY_COUNT];
    hd_backend *copied = &traced[backend->family];
    untraced[backend->family] = backend;
    *copied = *backend;
    copied->launch = launch;
    copied->copy = copy;
    if (backend->stream_create) {
        copied->stream_wait = wait_for_stream;
        copied->event_wait = wait_for_event;
        copied->stream_destroy = destroy_stream;
    }
    if (backend->has_graphs) {
        copied->has_graphs = has_graphs;
        copied->graph_launch = launch_graph;
    }
    return copied;
}
