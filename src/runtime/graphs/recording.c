#include "runtime/graphs/recording.h"

#include "runtime/devices.h"
#include "runtime/graphs/graph.h"
#include "runtime/trace/trace.h"

#include <stdlib.h>

enum { MOST_NESTING = 32 };

struct hd_recording {
    hd_graph *graph;

    // The first failure, if it may not be the queue's error by the end: a wait clears that.
    hd_status error;
    hd_message message;
};

static hd_status add_step(hd_queue *queue, hd_step step, const void *block, size_t block_bytes) {
    hd_step *added = malloc(sizeof *added + block_bytes);
    if (!added) return hd_fail_no_memory();
    *added = step;
    if (block) memcpy(added->block, block, block_bytes);
    hd_graph *graph = queue->recording->graph;
    STAILQ_INSERT_TAIL(&graph->steps, added, link);
    return HD_OK;
}

hd_status hd_recording_add_launch(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                                  const hd_launch_block *block) {
    TRY(hd_needs_add_launch(&queue->recording->graph->needs, queue->device, kernel, block));
    hd_step step = {.kind = HD_STEP_LAUNCH, .kernel = kernel, .function = function};
    return add_step(queue, step, block, function->block_bytes);
}

static hd_status add_transfer(hd_queue *queue, hd_step step) {
    hd_needs *needs = &queue->recording->graph->needs;
    TRY(hd_needs_add_memory(needs, step.to));
    TRY(hd_needs_add_memory(needs, step.from));
    return add_step(queue, step, NULL, 0);
}

hd_status hd_recording_add_copy(hd_queue *queue, void *to, const void *from, size_t bytes, bool needs_host) {
    return add_transfer(
        queue, (hd_step){.kind = HD_STEP_COPY, .needs_host = needs_host, .to = to, .from = from, .bytes = bytes});
}

hd_status hd_recording_add_constant(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    return add_transfer(
        queue,
        (hd_step){.kind = HD_STEP_CONSTANT, .needs_host = true, .to = (void *)constant, .from = value, .bytes = bytes});
}

hd_status hd_recording_add_graph(hd_queue *queue, hd_graph *inner) {
    if (inner->nesting == MOST_NESTING)
        return hd_fail(HD_ERROR_ARGUMENT, "graphs would be nested more than %d deep; launch them one after another",
                       MOST_NESTING);
    TRY(add_step(queue, (hd_step){.kind = HD_STEP_GRAPH, .needs_host = true, .inner = inner}, NULL, 0));
    inner->holders++;
    hd_graph *graph = queue->recording->graph;
    if (graph->nesting <= inner->nesting) graph->nesting = inner->nesting + 1;
    return HD_OK;
}

hd_scratch *hd_recording_scratch(hd_queue *queue) { return &queue->recording->graph->scratch; }

static void keep_first_error(hd_recording *recording, hd_status status) {
    if (recording->error != HD_OK) return;
    recording->error = status;
    hd_save_error(&recording->message);
}

hd_status hd_recording_refuse(hd_queue *queue, const char *call, const char *cure) {
    if (!queue->recording) return HD_OK;
    hd_status status = HD_OK;
    pthread_mutex_lock(&queue->order);
    if (queue->recording) {
        keep_first_error(queue->recording, hd_queue_status(queue));
        status = hd_fail(HD_ERROR_ARGUMENT, "%s cannot be recorded, and the queue on %s is recording; %s", call,
                         queue->device->id, cure);
        keep_first_error(queue->recording, status);
    }
    pthread_mutex_unlock(&queue->order);
    return status;
}

static hd_status begin(hd_queue *queue) {
    TRY(hd_recording_refuse(queue, "hd_record_begin", "call hd_record_end first, or record on another queue"));
    hd_recording *recording = calloc(1, sizeof *recording);
    if (!recording) return hd_fail_no_memory();
    hd_status status = hd_graph_create(queue, &recording->graph);
    if (status == HD_OK)
        queue->recording = recording;
    else
        free(recording);
    return status;
}

static hd_status begin_recording(hd_queue *queue) {
    if (!queue) return hd_fail_no_queue("hd_record_begin");
    TRY(hd_queue_begin(queue));
    return hd_queue_end(queue, begin(queue));
}

hd_status hd_record_begin(hd_queue *queue) { return HD_TRACED_CALL(begin_recording, queue); }

// Builds the native graphs, so that the first replay is as cheap as any.
static hd_status prepare(hd_queue *queue, hd_graph *graph, hd_graph **out) {
    if (!out) return hd_fail(HD_ERROR_ARGUMENT, "the new graph has nowhere to go; pass the address of an hd_graph *");
    TRY(hd_needs_check(&graph->needs));
    TRY(hd_graph_take_turn(graph, queue));
    *out = graph;
    return HD_OK;
}

static hd_status finish(hd_queue *queue, const hd_recording *recording, hd_graph **out) {
    if (recording && recording->error != HD_OK)
        return hd_queue_record(queue, hd_restore_error(recording->error, &recording->message));
    TRY(hd_queue_begin(queue));
    hd_status status = recording ? prepare(queue, recording->graph, out)
                                 : hd_fail(HD_ERROR_ARGUMENT, "the queue is not recording; call hd_record_begin first");
    if (status != HD_OK) hd_prefix_error(status, "hd_record_end on %s failed", queue->device->id);
    return hd_queue_end(queue, status);
}

static hd_status end_recording(hd_queue *queue, hd_graph **out) {
    if (out) *out = NULL;
    if (!queue) return hd_fail_no_queue("hd_record_end");
    pthread_mutex_lock(&queue->order);
    hd_recording *recording = atomic_exchange(&queue->recording, NULL);
    if (recording) hd_graph_end_turn(recording->graph); // its new scratch may have been cleared on the stream
    hd_status status = finish(queue, recording, out);
    pthread_mutex_unlock(&queue->order);
    if (recording && status != HD_OK) hd_graph_destroy(recording->graph);
    free(recording);
    return status;
}

hd_status hd_record_end(hd_queue *queue, hd_graph **out) { return HD_TRACED_CALL(end_recording, queue, out); }

void hd_recording_abandon(hd_queue *queue) {
    hd_recording *recording = atomic_exchange(&queue->recording, NULL);
    if (!recording) return;
    hd_graph_end_turn(recording->graph);
    hd_graph_destroy(recording->graph);
    free(recording);
    hd_queue_record(queue, hd_fail(HD_ERROR_ARGUMENT, "it was still recording, so that work never ran; call "
                                                      "hd_record_end, and launch the graph"));
}
