// What a graph holds, and what it reads at each replay.
#include "capture.h"
#include "graph_fixture.h"

#include <assert.h>

enum { ITEMS = 1003, BYTES = ITEMS * sizeof(uint32_t) };

TEST(a_graph_runs_only_when_it_is_launched) {
    uint32_t *values = allocate_zeros(HD_SHARED, BYTES);
    hd_launch(queue, hd_range(ITEMS), fill_slowly, values, 10);
    assert_ok(hd_record_begin(queue));
    for (size_t i = 0; i < 3; i++) hd_launch(queue, hd_range(ITEMS - i), increment, values);
    hd_graph *graph = end_recording();
    assert_ok(hd_wait(queue));
    assert_int_equal(values[0], 10);

    for (int replay = 0; replay < 4; replay++) assert_ok(hd_graph_launch(queue, graph));
    hd_launch(queue, hd_range(ITEMS), increment, values);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < ITEMS; i++) assert_int_equal(values[i], 11 + 4 * (ITEMS - i < 3 ? ITEMS - i : 3));
    hd_graph_destroy(graph);
}

TEST(a_graph_may_be_empty) {
    assert_ok(hd_record_begin(queue));
    hd_graph *nothing = end_recording();
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(0), increment, NULL);
    hd_copy(queue, NULL, NULL, 0);
    hd_graph_launch(queue, nothing);
    hd_graph *no_items = end_recording();
    assert_ok(hd_graph_launch(queue, nothing));
    assert_ok(hd_graph_launch(queue, no_items));
    assert_ok(hd_wait(queue));
    hd_graph_destroy(nothing);
    hd_graph_destroy(no_items);
}

typedef struct {
    uint32_t terms[900];
    uint32_t *out;
} many_terms;

HD_KERNEL static void add_recorded_terms(many_terms from) {
    size_t i = hd_global_id(1) * hd_global_size(0) + hd_global_id(0);
    from.out[i] += from.terms[i];
}

TEST(a_graph_keeps_the_arguments_that_it_was_given) {
    many_terms given = {.out = allocate_zeros(HD_HOST, sizeof given.terms)};
    const uint32_t *out = given.out;
    assert_ok(hd_record_begin(queue));
    for (uint32_t factor = 1; factor <= 2; factor++) {
        for (uint32_t i = 0; i < COUNT_OF(given.terms); i++) given.terms[i] = factor * i;
        hd_launch(queue, hd_range(30, 30), add_recorded_terms, given);
    }
    memset(&given, 0xff, sizeof given);
    replay_and_destroy(end_recording(), 2);
    for (uint32_t i = 0; i < COUNT_OF(given.terms); i++) assert_int_equal(out[i], 6 * i);
}

HD_KERNEL static void rotate_recorded_group(uint32_t *values) {
    HD_LOCAL uint32_t tile[16];
    tile[hd_local_id(0)] = values[hd_global_id(0)];
    hd_barrier();
    values[hd_global_id(0)] = tile[(hd_local_id(0) + 1) % hd_local_size(0)];
}

TEST(a_graph_holds_groups) {
    enum { GROUP = 12, COUNT = 5 * GROUP };
    uint32_t *values = allocate_zeros(HD_HOST, COUNT * sizeof *values);
    for (uint32_t i = 0; i < COUNT; i++) values[i] = i;
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_groups(hd_range(COUNT), hd_range(GROUP)), rotate_recorded_group, values);
    hd_launch(queue, hd_grid(hd_range(COUNT / GROUP), hd_range(GROUP)), rotate_recorded_group, values);
    replay_and_destroy(end_recording(), 4);
    for (uint32_t i = 0; i < COUNT; i++) assert_int_equal(values[i], i - i % GROUP + (i + 8) % GROUP);
}

HD_KERNEL static void swap_in_recorded_memory(uint32_t *pair, size_t last) {
    uint32_t *words = hd_local_memory();
    words[hd_local_id(0) * last] = pair[hd_local_id(0)];
    hd_barrier();
    pair[hd_local_id(0)] = words[(1 - hd_local_id(0)) * last] + 10;
}

TEST(a_graph_holds_groups_with_the_most_local_memory) {
    uint32_t *pair = allocate_zeros(HD_HOST, 8);
    pair[1] = 1;
    size_t most;
    assert_ok(hd_kernel_query(queue, swap_in_recorded_memory, HD_QUERY_MAX_WITH_LOCAL, &most));
    assert_ok(hd_record_begin(queue));
    for (size_t bytes = most; bytes > most / 4; bytes /= 2)
        hd_launch(queue, hd_with_local(hd_groups(hd_range(2), hd_range(2)), bytes), swap_in_recorded_memory, pair,
                  bytes / 4 - 1);
    hd_launch(queue, hd_with_local(hd_groups(hd_range(2), hd_range(2)), 8), swap_in_recorded_memory, pair, 1);
    replay_and_destroy(end_recording(), 1);
    assert_true(pair[0] == 31 && pair[1] == 30);
}

HD_KERNEL static void count_recorded_layers(uint32_t *counts) {
    if (hd_local_id(0) == 0) counts[hd_group_id(2)]++;
}

// A GPU's grid has at most 65535 layers.
TEST(a_graph_holds_a_launch_of_several_grids) {
    enum { LAYERS = 65540 };
    uint32_t *counts = allocate_zeros(HD_HOST, LAYERS * sizeof *counts);
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_grid(hd_range(1, 1, LAYERS), hd_range(1)), count_recorded_layers, counts);
    hd_launch(queue, hd_range(1), increment, counts + LAYERS - 1);
    replay_and_destroy(end_recording(), 1);
    for (size_t i = 0; i < LAYERS; i++) assert_int_equal(counts[i], 1 + (i == LAYERS - 1));
}

TEST(a_graph_reads_and_writes_plain_memory_at_each_replay) {
    uint32_t *values = allocate_zeros(HD_DEVICE, 4), in = 0, out = 0;
    assert_ok(hd_record_begin(queue));
    hd_copy(queue, values, &in, 4);
    hd_launch(queue, hd_range(1), increment, values);
    hd_launch(queue, hd_range(1), increment, values);
    hd_copy(queue, &out, values, 4);
    hd_graph *graph = end_recording();
    assert_int_equal(out, 0);
    for (uint32_t replay = 1; replay <= 3; replay++) {
        in = 10 * replay;
        hd_graph_launch(queue, graph);
        in = 0; // it has been read
        assert_ok(hd_wait(queue));
        assert_int_equal(out, 10 * replay + 2);
    }
    hd_graph_destroy(graph);
}

HD_KERNEL static void mix_recorded(uint32_t *to, const uint32_t *from, uint32_t factor) {
    size_t i = hd_global_id(0);
    to[i] = to[i] * factor + from[i];
}

enum { PLACES = 2 * (HD_PLAIN + 1), MOST_STEPS = 24 };

typedef struct {
    size_t to, from, to_start, from_start, count;
    uint32_t factor; // 0 for a copy
} planned_step;

static hd_space space_of(size_t place) { return (hd_space)(place / 2); }

static planned_step record_any_step(uint32_t *const places[PLACES]) {
    planned_step step = {random_below(PLACES), .count = 1 + random_below(ITEMS)};
    step.from = (step.to + 1 + random_below(PLACES - 1)) % PLACES;
    step.to_start = random_below(ITEMS - step.count + 1);
    step.from_start = random_below(ITEMS - step.count + 1);
    if (space_of(step.to) != HD_PLAIN && space_of(step.from) != HD_PLAIN) step.factor = 3 * (uint32_t)random_below(2);
    uint32_t *to = places[step.to] + step.to_start, *from = places[step.from] + step.from_start;
    assert_ok(step.factor ? hd_launch(queue, hd_range(step.count), mix_recorded, to, from, step.factor)
                          : hd_copy(queue, to, from, step.count * sizeof *to));
    return step;
}

static void take_serially(planned_step step, uint32_t model[PLACES][ITEMS]) {
    uint32_t *to = model[step.to] + step.to_start;
    for (size_t i = 0; i < step.count; i++) to[i] = to[i] * step.factor + model[step.from][step.from_start + i];
}

TEST(random_graphs_agree_with_a_serial_model) {
    static uint32_t plain[2][ITEMS], model[PLACES][ITEMS], found[ITEMS];
    uint32_t *places[PLACES];
    for (size_t p = 0; p < PLACES; p++)
        places[p] = space_of(p) == HD_PLAIN ? plain[p % 2] : allocate_zeros(space_of(p), BYTES);
    for (int round = 0; round < 20; round++) {
        planned_step steps[MOST_STEPS];
        size_t count = 1 + random_below(MOST_STEPS);
        assert_ok(hd_record_begin(queue));
        for (size_t s = 0; s < count; s++) steps[s] = record_any_step(places);
        hd_graph *graph = end_recording();
        for (size_t p = 0; p < PLACES; p++) {
            for (size_t i = 0; i < ITEMS; i++) model[p][i] = (uint32_t)random_bits();
            hd_copy(queue, places[p], model[p], BYTES);
        }
        replay_and_destroy(graph, 3);
        for (size_t s = 0; s < 3 * count; s++) take_serially(steps[s % count], model);
        for (size_t p = 0; p < PLACES; p++) {
            hd_copy(queue, found, places[p], BYTES);
            assert_ok(hd_wait(queue));
            assert_memory_equal(found, model[p], BYTES);
        }
    }
}

TEST(a_graph_copies_more_than_4_gib) {
    if (!runs_large_tests()) skip();
    size_t count = ((size_t)1 << 30) + 3, bytes = count * sizeof(uint32_t);
    uint32_t *from = hd_alloc(queue, HD_DEVICE, bytes), *to = hd_alloc(queue, HD_DEVICE, bytes), ends[2];
    if (from && to) {
        assert_ok(hd_record_begin(queue));
        hd_launch(queue, hd_range(count), fill, from, 5);
        hd_launch(queue, hd_range(1), increment, from + count - 1);
        hd_copy(queue, to, from, bytes);
        hd_copy(queue, ends, to + count - 2, sizeof ends);
        replay_and_destroy(end_recording(), 1);
        assert_true(ends[0] == 5 && ends[1] == 6);
    }
    hd_free(queue, from), hd_free(queue, to);
    if (!from || !to) skip();
}

static HD_CONSTANT uint32_t recorded_digit;

HD_KERNEL static void append_recorded_digit(uint32_t *number) { *number = *number * 10 + recorded_digit; }

TEST(a_graph_reads_and_sets_constants_at_each_replay) {
    uint32_t *number = allocate_zeros(HD_HOST, 4), digit = 0;
    assert_ok(hd_record_begin(queue));
    for (int i = 0; i < 4; i++) {
        if (i == 2) hd_constant_set(queue, &recorded_digit, &digit);
        hd_launch(queue, hd_range(1), append_recorded_digit, number);
    }
    hd_graph *graph = end_recording();
    hd_constant_set(queue, &recorded_digit, &(uint32_t){1});
    for (digit = 2; digit <= 3; digit++) hd_graph_launch(queue, graph);
    hd_launch(queue, hd_range(1), append_recorded_digit, number);
    assert_ok(hd_wait(queue));
    assert_int_equal(*number, 112222333);
    hd_graph_destroy(graph);
}

TEST(a_graph_sets_a_constant_from_its_own_result) {
    uint32_t *number = allocate_zeros(HD_HOST, 4), *digit = allocate_zeros(HD_DEVICE, 4);
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(1), increment, digit);
    hd_constant_set(queue, &recorded_digit, digit);
    hd_launch(queue, hd_range(1), append_recorded_digit, number);
    replay_and_destroy(end_recording(), 3);
    assert_int_equal(*number, 123);
}

HD_KERNEL static void report_recorded_count(const uint32_t *count) {
    printf("count %u, digit %u\n", *count, recorded_digit);
    assert(*count != 2);
}

// The second queue has its own buffer for messages, and its own table of constants.
TEST(a_graph_prints_and_asserts_on_the_queue_that_launches_it) {
    uint32_t *count = allocate_zeros(HD_DEVICE, 4);
    hd_queue *other = another_queue();
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(1), increment, count);
    hd_launch(queue, hd_range(1), report_recorded_count, count);
    hd_graph *graph = end_recording();

    hd_status statuses[3];
    begin_capture();
    for (uint32_t replay = 0; replay < 3; replay++) {
        hd_queue *on = replay == 1 ? other : queue;
        hd_constant_set(on, &recorded_digit, &replay);
        hd_graph_launch(on, graph);
        statuses[replay] = hd_wait(on);
    }
    captured text = end_capture();
    assert_string_equal(text.out, "count 1, digit 0\ncount 2, digit 1\ncount 3, digit 2\n");
    assert_contains(text.err, "*count != 2");
    assert_true(statuses[0] == HD_OK && statuses[1] == HD_ERROR_ASSERTION && statuses[2] == HD_OK);
    hd_graph_destroy(graph);
    hd_queue_destroy(other);
}

TEST(a_graph_holds_the_graphs_that_it_launches) {
    uint32_t *values = allocate_zeros(HD_HOST, 8);
    hd_graph *inner = record_increments(values, 2);
    assert_ok(hd_record_begin(queue));
    hd_graph_launch(queue, inner);
    hd_launch(queue, hd_range(1), mix_recorded, values + 1, values, 100);
    hd_graph_launch(queue, inner);
    hd_graph *outer = end_recording();
    hd_graph_launch(queue, inner);
    hd_graph_destroy(inner);
    assert_int_equal(values[0], 2);
    replay_and_destroy(outer, 2);
    assert_true(values[0] == 10 && values[1] == 408);
}
