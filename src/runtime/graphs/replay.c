#include "runtime/graphs/graph.h"
#include "runtime/graphs/recording.h"
#include "runtime/messages.h"
#include "runtime/module.h"
#include "runtime/trace/trace.h"

#include <heddle/constant.h>

static hd_status replay(hd_queue *queue, hd_graph *graph);

static hd_status launch(hd_queue *queue, const hd_step *step) {
    hd_launch_block block;
    hd_step_unpack(step, &block);
    hd_status status = hd_queue_launch(queue, step->kernel, step->function, &block);
    if (status != HD_OK) return hd_prefix_error(status, "kernel '%s'", hd_kernel_name(step->kernel));
    // Such a launch is done, and the next may crash the process.
    return queue->messages && !hd_has_streams(queue->device) ? hd_messages_show(queue) : HD_OK;
}

static hd_status take_step(hd_queue *queue, const hd_step *step) {
    switch (step->kind) {
    case HD_STEP_LAUNCH: return launch(queue, step);
    case HD_STEP_COPY: return hd_copy(queue, step->to, step->from, step->bytes);
    case HD_STEP_CONSTANT: return hd_constant_set_(queue, step->to, step->from, step->bytes);
    case HD_STEP_GRAPH: return replay(queue, step->inner);
    }
    __builtin_unreachable();
}

static hd_status take_steps(hd_queue *queue, const hd_graph *graph) {
    // During exit() a table of constants may move, and the native graphs would not know.
    const hd_run *run = hd_modules_are_kept() ? NULL : STAILQ_FIRST(&graph->latest->runs);
    for (const hd_step *step = STAILQ_FIRST(&graph->steps); step;) {
        if (run && run->first == step) {
            TRY(hd_run_launch(run, queue));
            step = run->end;
            run = STAILQ_NEXT(run, link);
        } else {
            TRY(take_step(queue, step));
            step = STAILQ_NEXT(step, link);
        }
    }
    return HD_OK;
}

static hd_status replay(hd_queue *queue, hd_graph *graph) {
    pthread_mutex_lock(&graph->lock);
    hd_status status = hd_graph_take_turn(graph, queue);
    if (status == HD_OK) {
        status = take_steps(queue, graph);
        hd_graph_end_turn(graph);
    }
    pthread_mutex_unlock(&graph->lock);
    return status;
}

// Before any step, so that a refused graph leaves the data as it was.
static hd_status check_needs(hd_graph *graph) {
    if (graph->nesting)
        for (const hd_step *step = STAILQ_FIRST(&graph->steps); step; step = STAILQ_NEXT(step, link))
            if (step->kind == HD_STEP_GRAPH) TRY(check_needs(step->inner));
    return hd_needs_check(&graph->needs);
}

static hd_status submit(hd_queue *queue, hd_graph *graph) {
    if (!graph) return hd_fail(HD_ERROR_ARGUMENT, "the graph is NULL; check the result of hd_record_end");
    if (graph->device != queue->device)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "the graph was recorded for %s; launch it there, or record one for each device",
                       graph->device->id);
    TRY(check_needs(graph));
    return queue->recording ? hd_recording_add_graph(queue, graph) : replay(queue, graph);
}

static hd_status queue_graph(hd_queue *queue, hd_graph *graph) {
    if (!queue) return hd_fail_no_queue("hd_graph_launch");
    TRY(hd_queue_begin(queue));
    hd_status status = submit(queue, graph);
    if (status != HD_OK) hd_prefix_error(status, "hd_graph_launch on %s failed", queue->device->id);
    return hd_queue_end(queue, status);
}

hd_status hd_graph_launch(hd_queue *queue, hd_graph *graph) { return HD_TRACED_CALL(queue_graph, queue, graph); }
