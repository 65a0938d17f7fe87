// What the tests of graphs share.
#pragma once

#include "fixture.h"
#include "kernels.h"

static inline hd_queue *another_queue(void) {
    hd_queue *other;
    assert_ok(hd_queue_create(&other, hd_queue_device_id(queue)));
    return other;
}

static inline hd_graph *end_recording(void) {
    hd_graph *graph;
    assert_ok(hd_record_end(queue, &graph));
    return graph;
}

// Two steps or more make a native graph, on a device that has them.
static inline hd_graph *record_increments(uint32_t *value, int steps) {
    assert_ok(hd_record_begin(queue));
    while (steps--) hd_launch(queue, hd_range(1), increment, value);
    return end_recording();
}

static inline void replay_and_destroy(hd_graph *graph, int replays) {
    while (replays--) assert_ok(hd_graph_launch(queue, graph));
    assert_ok(hd_wait(queue));
    hd_graph_destroy(graph);
}
