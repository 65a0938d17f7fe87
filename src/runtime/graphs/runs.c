// Turns runs of steps into the back end's own graphs.
#include "runtime/constants.h"
#include "runtime/graphs/graph.h"

#include <stdlib.h>

static hd_status add_step(hd_queue *queue, void *native, const hd_step *step) {
    hd_device *device = queue->device;
    if (step->kind == HD_STEP_COPY)
        return device->backend->graph_add_copy(device, native, step->to, step->from, step->bytes);
    hd_launch_block block;
    hd_step_unpack(step, &block);
    TRY(hd_queue_attach(queue, step->kernel, step->function, &block));
    return device->backend->graph_add_launch(device, native, step->function, &block);
}

static bool reads_constants(const hd_step *step) {
    return step->kind == HD_STEP_LAUNCH && step->function->traits->uses & HD_USES_CONSTANTS;
}

static hd_status add_run(hd_queue *queue, const hd_step *first, const hd_step *end, hd_runs *runs) {
    hd_device *device = queue->device;
    hd_run *run = malloc(sizeof *run);
    if (!run) return hd_fail_no_memory();
    *run = (hd_run){.first = first, .end = end};
    STAILQ_INSERT_TAIL(runs, run, link);
    TRY(device->backend->graph_create(device, &run->native));
    for (const hd_step *step = first; step != end; step = STAILQ_NEXT(step, link)) {
        TRY(add_step(queue, run->native, step));
        run->reads_constants |= reads_constants(step);
    }
    return device->backend->graph_finish(device, run->native);
}

// A step that stands alone is queued as cheaply without a graph.
static hd_status add_runs(const hd_graph *graph, hd_queue *queue, hd_runs *runs) {
    for (const hd_step *first = STAILQ_FIRST(&graph->steps), *end; first; first = end) {
        end = STAILQ_NEXT(first, link);
        if (first->needs_host || !end || end->needs_host) continue;
        while (end && !end->needs_host) end = STAILQ_NEXT(end, link);
        TRY(add_run(queue, first, end, runs));
    }
    return HD_OK;
}

hd_status hd_runs_build(const hd_graph *graph, hd_queue *queue, hd_runs *runs) {
    hd_device *device = queue->device;
    if (!device->backend->has_graphs || !device->backend->has_graphs(device)) return HD_OK;
    hd_status status = add_runs(graph, queue, runs);
    if (status != HD_OK) hd_runs_release(device, runs);
    return status;
}

hd_status hd_run_launch(const hd_run *run, hd_queue *queue) {
    // This brings the queue's tables up to date. They stay at the addresses that the native graph has.
    hd_launch_block unused;
    for (const hd_step *step = run->first; run->reads_constants && step != run->end; step = STAILQ_NEXT(step, link))
        if (reads_constants(step)) TRY(hd_constants_attach(queue, step->kernel, &unused));
    return queue->device->backend->graph_launch(queue->device, queue->stream, run->native);
}

void hd_runs_release(hd_device *device, hd_runs *runs) {
    for (hd_run *run = STAILQ_FIRST(runs), *next; run; run = next) {
        next = STAILQ_NEXT(run, link);
        if (run->native && !device->forked) device->backend->graph_destroy(device, run->native);
        free(run);
    }
    STAILQ_INIT(runs);
}
