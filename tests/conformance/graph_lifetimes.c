// Graphs beside queues, threads and memory that come and go, and the calls that are refused.
#include "capture.h"
#include "graph_fixture.h"

#include <pthread.h>

TEST(a_graph_outlives_its_queue) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_graph *graph = NULL;
    for (int round = 0; round < 3; round++) {
        hd_queue *other = another_queue();
        if (!graph) {
            assert_ok(hd_record_begin(other));
            hd_launch(other, hd_range(1), increment, value);
            hd_launch(other, hd_range(1), increment, value);
            assert_ok(hd_record_end(other, &graph));
        }
        assert_ok(hd_graph_launch(other, graph));
        hd_queue_destroy(other);
    }
    replay_and_destroy(graph, 1);
    assert_int_equal(*value, 8);
}

static hd_graph *record_slow_increment(uint32_t *values) {
    assert_ok(hd_record_begin(queue));
    hd_copy(queue, values + 1, values, 4);
    hd_launch(queue, hd_range(1), fill_slowly, values + 2, 0);
    hd_launch(queue, hd_range(1), increment, values + 1);
    hd_copy(queue, values, values + 1, 4);
    return end_recording();
}

TEST(a_graph_is_destroyed_after_its_replays) {
    uint32_t *values = allocate_zeros(HD_HOST, 12);
    hd_graph *graph = record_slow_increment(values);
    for (int replay = 0; replay < 3; replay++) hd_graph_launch(queue, graph);
    hd_graph_destroy(graph);
    assert_int_equal(values[0], 3);
}

TEST(a_graphs_replays_on_two_queues_take_turns) {
    uint32_t *values = allocate_zeros(HD_HOST, 12);
    hd_queue *other = another_queue();
    hd_graph *graph = record_slow_increment(values);
    for (int replay = 0; replay < 6; replay++) hd_graph_launch(replay % 2 ? other : queue, graph);
    assert_ok(hd_wait(other));
    assert_int_equal(values[0], 6);
    hd_queue_destroy(other);
    hd_graph_destroy(graph);
}

TEST(other_queues_work_while_a_graph_is_recorded) {
    uint32_t *values = allocate_zeros(HD_HOST, 8);
    hd_queue *other = another_queue();
    hd_graph *earlier = record_increments(values, 2);
    hd_graph_launch(queue, earlier);
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(1), increment, values + 1);
    hd_free(other, hd_alloc(other, HD_DEVICE, 1 << 20));
    hd_graph_launch(other, earlier);
    assert_ok(hd_wait(other));
    hd_graph_destroy(earlier);
    hd_queue_destroy(other);
    assert_true(values[0] == 4 && values[1] == 0);
    replay_and_destroy(end_recording(), 1);
    assert_true(values[0] == 4 && values[1] == 1);
}

enum { THREADS = 4, ROUNDS = 15 };

static hd_graph *shared_graph;

static void run_threads(void *(*work)(void *), void *argument) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) assert_int_equal(pthread_create(&threads[i], NULL, work, argument), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

static void *record_on_the_shared_queue(void *value) {
    for (int round = 0; round < ROUNDS; round++) hd_launch(queue, hd_range(1), increment, value);
    return NULL;
}

TEST(threads_record_one_graph) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    assert_ok(hd_record_begin(queue));
    run_threads(record_on_the_shared_queue, value);
    replay_and_destroy(end_recording(), 2);
    assert_int_equal(*value, 2 * THREADS * ROUNDS);
}

static void *replay_on_passing_queues(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        hd_queue *own;
        hd_graph *outer;
        hd_check(hd_queue_create(&own, hd_queue_device_id(queue)));
        hd_record_begin(own);
        hd_graph_launch(own, shared_graph);
        hd_check(hd_record_end(own, &outer));
        hd_check(hd_graph_launch(own, outer));
        hd_check(hd_graph_launch(queue, shared_graph));
        hd_check(hd_graph_launch(own, shared_graph));
        if (round % 2) hd_graph_destroy(outer);
        hd_queue_destroy(own);
        if (round % 2 == 0) hd_graph_destroy(outer);
    }
    return unused;
}

TEST(threads_replay_one_graph) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    shared_graph = record_increments(value, 2);
    run_threads(replay_on_passing_queues, NULL);
    replay_and_destroy(shared_graph, 0);
    assert_int_equal(*value, 2 * 3 * THREADS * ROUNDS);
}

static uint32_t *begin_doomed_recording(void) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    assert_ok(hd_record_begin(queue));
    assert_ok(hd_launch(queue, hd_range(1), increment, value));
    return value;
}

// Nothing has run, and after the wait the queue is as good as new.
static void assert_recording_fails(uint32_t *value, const char *message_part) {
    hd_graph *graph = (hd_graph *)value;
    hd_launch(queue, hd_range(1), increment, value);
    assert_fails(hd_record_end(queue, &graph), HD_ERROR_ARGUMENT, message_part);
    assert_null(graph);
    hd_launch(queue, hd_range(1), increment, value);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, message_part);
    assert_int_equal(*value, 0);
    replay_and_destroy(record_increments(value, 2), 1);
    assert_int_equal(*value, 2);
}

TEST(a_graph_cannot_hold_a_wait) {
    uint32_t *value = begin_doomed_recording();
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "wait after hd_record_end");
    assert_recording_fails(value, "hd_wait cannot be recorded");
}

TEST(a_graph_cannot_allocate_or_free) {
    uint32_t *value = begin_doomed_recording();
    assert_null(hd_alloc(queue, HD_DEVICE, 4));
    assert_contains(hd_last_error(), "allocate before hd_record_begin");
    assert_recording_fails(value, "hd_alloc cannot be recorded");

    value = begin_doomed_recording();
    hd_free(queue, value);
    assert_recording_fails(value, "hd_free cannot be recorded");
    assert_int_equal(hd_pointer_space(queue, value), HD_HOST);

    value = begin_doomed_recording();
    assert_fails(hd_unregister(queue, value), HD_ERROR_ARGUMENT, "after the graph's last launch");
    assert_recording_fails(value, "hd_unregister cannot be recorded");
}

TEST(a_graph_cannot_hold_events_or_native_work) {
    hd_event *event;
    uint32_t *value = begin_doomed_recording();
    assert_fails(hd_event_record(queue, &event), HD_ERROR_ARGUMENT, "before or after hd_graph_launch");
    assert_recording_fails(value, "hd_event_record cannot be recorded");

    assert_ok(hd_event_record(queue, &event));
    value = begin_doomed_recording();
    hd_queue_wait_event(queue, event);
    hd_event_destroy(event);
    assert_recording_fails(value, "hd_queue_wait_event cannot be recorded");

    if (is_on("cpu")) return;
    value = begin_doomed_recording();
    hd_queue_native(queue, &(hd_native){0});
    assert_recording_fails(value, "hd_queue_native cannot be recorded");
}

TEST(a_graph_with_a_refused_step_is_not_made) {
    uint32_t *value = begin_doomed_recording();
    hd_launch(queue, hd_range((size_t)-1), increment, value);
    assert_recording_fails(value, "negative size");

    value = begin_doomed_recording();
    hd_constant_set(queue, value, value);
    assert_recording_fails(value, "is not in an HD_CONSTANT variable");

    value = begin_doomed_recording();
    hd_copy(queue, value, NULL, 4);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "source is NULL");
    assert_recording_fails(value, "source is NULL");
}

TEST(a_graph_needs_one_begin_and_one_end) {
    uint32_t *value = begin_doomed_recording();
    assert_fails(hd_record_begin(queue), HD_ERROR_ARGUMENT, "call hd_record_end first");
    assert_recording_fails(value, "hd_record_begin cannot be recorded");

    hd_graph *graph;
    assert_fails(hd_record_end(queue, &graph), HD_ERROR_ARGUMENT, "call hd_record_begin first");
    assert_null(graph);
    assert_fails(hd_record_begin(queue), HD_ERROR_ARGUMENT, "is not recording");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "is not recording");
}

TEST(a_graphs_calls_refuse_null) {
    hd_graph *graph;
    assert_fails(hd_record_begin(NULL), HD_ERROR_ARGUMENT, "hd_record_begin was given a NULL queue");
    assert_fails(hd_record_end(NULL, &graph), HD_ERROR_ARGUMENT, "hd_record_end was given a NULL queue");
    assert_fails(hd_graph_launch(NULL, graph), HD_ERROR_ARGUMENT, "hd_graph_launch was given a NULL queue");
    hd_graph_destroy(NULL);
    hd_graph_launch(queue, graph);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "check the result of hd_record_end");
    assert_ok(hd_record_begin(queue));
    hd_record_end(queue, NULL);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "nowhere to go");
}

TEST(a_graph_is_skipped_after_an_error) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_graph *graph = record_increments(value, 2);
    hd_copy(queue, value, NULL, 4);
    assert_fails(hd_graph_launch(queue, graph), HD_ERROR_ARGUMENT, "source is NULL");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "source is NULL");
    replay_and_destroy(graph, 1);
    assert_int_equal(*value, 2);
}

TEST(a_graph_stays_on_its_device) {
    if (is_on("cpu")) skip(); // the CPU is the second device here
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_graph *graph = record_increments(value, 2);
    hd_queue *cpu;
    assert_ok(hd_queue_create(&cpu, "cpu"));
    assert_fails(hd_graph_launch(cpu, graph), HD_ERROR_ARGUMENT, "record one for each device");
    assert_fails(hd_wait(cpu), HD_ERROR_ARGUMENT, hd_queue_device_id(queue));
    assert_int_equal(*value, 0);
    hd_queue_destroy(cpu);
    hd_graph_destroy(graph);
}

TEST(a_graph_that_was_never_ended_is_reported) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_queue *other = another_queue();
    assert_ok(hd_record_begin(other));
    hd_launch(other, hd_range(1), increment, value);
    begin_capture();
    hd_queue_destroy(other);
    assert_contains(end_capture().err, "it was still recording");
    assert_int_equal(*value, 0);
}

// The pool is likely to give the same address again.
TEST(a_graph_whose_memory_was_freed_does_not_start) {
    for (int use = 0; use < 3; use++) {
        uint32_t *kept = allocate_zeros(HD_HOST, 4), *block = hd_alloc(queue, HD_DEVICE, 8), *lost = block + 1;
        hd_graph *inner = record_increments(lost, 2);
        assert_ok(hd_record_begin(queue));
        hd_launch(queue, hd_range(1), increment, kept);
        if (use == 0) hd_launch(queue, hd_range(1), increment, lost);
        if (use == 1) hd_copy(queue, lost, kept, 4);
        if (use == 2) hd_graph_launch(queue, inner);
        hd_graph *graph = end_recording();
        assert_ok(hd_graph_launch(queue, graph));
        hd_free(queue, block);
        assert_ok(hd_wait(queue));

        allocate_zeros(HD_DEVICE, 8);
        hd_graph_launch(queue, graph);
        assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "was freed or unregistered after");
        assert_int_equal(*kept, 1);
        hd_graph_destroy(inner);
        hd_graph_destroy(graph);
    }
}

TEST(a_graph_whose_memory_was_unregistered_does_not_start) {
    static _Alignas(4096) uint32_t lent[1024];
    if (hd_register(queue, lent, sizeof lent) == HD_ERROR_UNSUPPORTED) skip();
    hd_graph *graph = record_increments(lent + 1, 2);
    hd_graph_launch(queue, graph);
    assert_ok(hd_unregister(queue, lent));
    hd_graph_launch(queue, graph);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "was freed or unregistered after");
    assert_int_equal(lent[1], 2);
    hd_graph_destroy(graph);
}

TEST(graphs_nest_32_deep) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_graph *graph = record_increments(value, 2), *refused;
    for (int depth = 0; depth < 32; depth++) {
        assert_ok(hd_record_begin(queue));
        hd_graph_launch(queue, graph);
        hd_graph_destroy(graph);
        graph = end_recording();
    }
    assert_ok(hd_record_begin(queue));
    hd_graph_launch(queue, graph);
    hd_record_end(queue, &refused);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "nested more than 32 deep");
    replay_and_destroy(graph, 1);
    assert_int_equal(*value, 2);
}
