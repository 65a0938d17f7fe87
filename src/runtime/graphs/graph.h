// A graph is a list of steps, on every device. A back end that has graphs of its own gets one for each run of steps
// that need nothing of the host.
#pragma once

#include "runtime/graphs/needs.h"
#include "runtime/queue.h"

#include <heddle/graph.h>
#include <string.h>

typedef enum { HD_STEP_LAUNCH, HD_STEP_COPY, HD_STEP_CONSTANT, HD_STEP_GRAPH } hd_step_kind;

typedef struct hd_step {
    STAILQ_ENTRY(hd_step) link;
    hd_step_kind kind;
    bool needs_host;
    union {
        struct {
            const hd_kernel_record *kernel;
            const hd_function *function;
        };
        struct { // for a constant too
            void *to;
            const void *from;
            size_t bytes;
        };
        hd_graph *inner;
    };
    char block[]; // as much of a launch's as its kernel reads
} hd_step;

// Steps from `first` up to `end`, as one graph of the back end.
typedef struct hd_run {
    STAILQ_ENTRY(hd_run) link;
    const hd_step *first, *end;
    void *native;
    bool reads_constants;
} hd_run;

typedef STAILQ_HEAD(, hd_run) hd_runs;

// What a graph keeps for one queue. Native graphs cannot be shared: they hold the addresses of the queue's constants
// and messages.
typedef struct hd_binding {
    struct hd_binding *next;
    hd_queue *queue; // held
    hd_runs runs;
    bool is_built;
    uint64_t submitted; // the queue's count after the last replay
} hd_binding;

struct hd_graph {
    hd_device *device;
    STAILQ_HEAD(, hd_step) steps;
    hd_needs needs;
    hd_scratch scratch;
    unsigned nesting;    // of the graphs that it launches
    atomic_uint holders; // the program, and the graphs that launch it

    pthread_mutex_t lock; // held during a replay. It comes after a queue's order, and before an inner graph's
    hd_binding *bindings;
    hd_binding *latest; // whose queue may still work on it

    LIST_ENTRY(hd_graph) link;
};

static inline void hd_step_unpack(const hd_step *launch, hd_launch_block *block) {
    memcpy(block, launch->block, launch->function->block_bytes);
}

// graph.c

// An empty graph, which is bound to the queue.
hd_status hd_graph_create(hd_queue *queue, hd_graph **out);

// These two need the queue's order, and a graph that is locked or that no other thread knows. The first makes the
// queue's binding the latest, and puts the queue behind all earlier replays. The second notes that work was queued.
hd_status hd_graph_take_turn(hd_graph *graph, hd_queue *queue);
void hd_graph_end_turn(hd_graph *graph);

// runs.c

// These two need the queue's order. On failure the runs stay empty.
hd_status hd_runs_build(const hd_graph *graph, hd_queue *queue, hd_runs *runs);
hd_status hd_run_launch(const hd_run *run, hd_queue *queue);
void hd_runs_release(hd_device *device, hd_runs *runs);
