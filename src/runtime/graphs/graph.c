// A graph's lifetime, and the order of its replays.
//
// A replay leaves no event behind, which would cost each one. Only when the next is on another queue, or the graph is
// destroyed, is the last queue asked for its work so far.
#include "runtime/graphs/graph.h"

#include "runtime/graphs/recording.h"
#include "runtime/pool.h"
#include "runtime/trace/trace.h"

#include <stdlib.h>

static LIST_HEAD(, hd_graph) graphs; // guarded by hd_queues_lock

void hd_graphs_after_fork(void) {
    for (hd_graph *graph = LIST_FIRST(&graphs); graph; graph = LIST_NEXT(graph, link))
        pthread_mutex_init(&graph->lock, NULL);
}

// NULL if out of memory.
static hd_binding *add_binding(hd_graph *graph, hd_queue *queue) {
    hd_binding *binding = malloc(sizeof *binding);
    if (!binding) return NULL;
    *binding = (hd_binding){graph->bindings, .queue = hd_queue_hold(queue)};
    STAILQ_INIT(&binding->runs);
    return graph->bindings = binding;
}

static void remove_binding(hd_graph *graph, hd_binding **link) {
    hd_binding *binding = *link;
    *link = binding->next;
    if (graph->latest == binding) graph->latest = NULL;
    hd_runs_release(graph->device, &binding->runs);
    hd_queue_let_go(binding->queue);
    free(binding);
}

static hd_binding *binding_for(hd_graph *graph, hd_queue *queue) {
    for (hd_binding **link = &graph->bindings; *link;) {
        if ((*link)->queue == queue) return *link;
        if ((*link)->queue->is_destroyed)
            remove_binding(graph, link);
        else
            link = &(*link)->next;
    }
    return add_binding(graph, queue);
}

hd_status hd_graph_create(hd_queue *queue, hd_graph **out) {
    hd_graph *graph = malloc(sizeof *graph);
    if (!graph) return hd_fail_no_memory();
    *graph = (hd_graph){queue->device, .holders = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    STAILQ_INIT(&graph->steps);
    graph->latest = add_binding(graph, queue);
    if (!graph->latest) {
        free(graph);
        return hd_fail_no_memory();
    }
    hd_queues_lock();
    LIST_INSERT_HEAD(&graphs, graph, link);
    hd_queues_unlock();
    *out = graph;
    return HD_OK;
}

// The answer lasts while the queue's `stream_lock` is held.
static bool may_be_running(const hd_binding *binding) {
    return !binding->queue->is_destroyed && binding->queue->finished < binding->submitted;
}

static hd_status follow(hd_queue *queue, const hd_binding *earlier) {
    hd_device *device = queue->device;
    void *event = NULL;
    pthread_rwlock_rdlock(&earlier->queue->stream_lock);
    hd_status status =
        may_be_running(earlier) ? device->backend->event_record(device, earlier->queue->stream, false, &event) : HD_OK;
    pthread_rwlock_unlock(&earlier->queue->stream_lock);
    if (!event) return status;
    if (status == HD_OK) status = device->backend->stream_wait_event(device, queue->stream, event);
    device->backend->event_destroy(device, event);
    return status;
}

hd_status hd_graph_take_turn(hd_graph *graph, hd_queue *queue) {
    hd_binding *binding = binding_for(graph, queue);
    if (!binding) return hd_fail_no_memory();
    if (!binding->is_built) TRY(hd_runs_build(graph, queue, &binding->runs));
    binding->is_built = true;
    if (graph->latest && graph->latest != binding && hd_has_streams(graph->device)) TRY(follow(queue, graph->latest));
    graph->latest = binding;
    return HD_OK;
}

void hd_graph_end_turn(hd_graph *graph) { graph->latest->submitted = ++graph->latest->queue->submitted; }

// A failure becomes the error of that queue.
static void await(const hd_binding *binding) {
    hd_message earlier;
    hd_save_error(&earlier);
    pthread_rwlock_rdlock(&binding->queue->stream_lock);
    if (may_be_running(binding)) hd_queue_drain(binding->queue);
    pthread_rwlock_unlock(&binding->queue->stream_lock);
    hd_restore_error(HD_OK, &earlier);
}

static void destroy(hd_graph *graph) {
    if (!graph) return;
    hd_device *device = graph->device;
    pthread_mutex_lock(&graph->lock);
    if (graph->latest && hd_has_streams(device) && !device->forked) await(graph->latest);
    pthread_mutex_unlock(&graph->lock);
    if (--graph->holders) return;

    hd_queues_lock();
    LIST_REMOVE(graph, link);
    hd_queues_unlock();

    while (graph->bindings) remove_binding(graph, &graph->bindings);
    for (hd_step *step = STAILQ_FIRST(&graph->steps), *next; step; step = next) {
        next = STAILQ_NEXT(step, link);
        if (step->kind == HD_STEP_GRAPH) hd_graph_destroy(step->inner);
        free(step);
    }
    hd_needs_release(&graph->needs);
    hd_scratch_discard(&graph->scratch);
    if (!device->forked && !hd_device_has_queues(device)) hd_pool_release_unused(device);
    pthread_mutex_destroy(&graph->lock);
    free(graph);
}

void hd_graph_destroy(hd_graph *graph) { HD_TRACED_VOID(__func__, destroy, graph); }
