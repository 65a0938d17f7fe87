// Reductions in graphs, which have scratch memory of their own.
#include "graph_fixture.h"

#include <assert.h>

HD_KERNEL static void summarise_recorded(const uint32_t *values, HD_SUM(uint64_t) sum, HD_MAX(uint32_t) largest) {
    uint32_t value = values[hd_global_id(0)];
    *sum += value;
    if (value > *largest) *largest = value;
}

enum { ITEMS = 40009 };

static uint32_t *counting_values(void) {
    uint32_t *values = allocate_zeros(HD_SHARED, ITEMS * sizeof *values);
    for (uint32_t i = 0; i < ITEMS; i++) values[i] = i;
    return values;
}

static uint64_t sum_of(uint64_t count, uint64_t added) { return count * (count - 1) / 2 + count * added; }

// The ranges grow, and with them the scratch memory, while the earlier steps still need theirs.
TEST(a_graph_reduces_into_any_memory_at_each_replay) {
    static const size_t counts[] = {0, 1, 3001, ITEMS};
    uint32_t *values = counting_values(), largest[COUNT_OF(counts)] = {7};
    uint64_t *sums = allocate_zeros(HD_DEVICE, COUNT_OF(counts) * sizeof *sums), found[COUNT_OF(counts)];
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(ITEMS), increment, values);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        hd_launch(queue, hd_range(counts[i]), summarise_recorded, values, sums + i, largest + i);
    hd_graph *graph = end_recording();
    assert_ok(hd_wait(queue));
    assert_int_equal(largest[0], 7);
    for (uint32_t replay = 1; replay <= 3; replay++) {
        hd_pool_trim(queue);
        hd_graph_launch(queue, graph);
        hd_copy(queue, found, sums, sizeof found);
        assert_ok(hd_wait(queue));
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            assert_int_equal(found[i], sum_of(counts[i], replay));
            assert_int_equal(largest[i], counts[i] ? counts[i] - 1 + replay : 0);
        }
    }
    hd_graph_destroy(graph);
}

// The pool is left with dirty blocks, of the sizes that counters have.
static void soil_the_pool(void) {
    for (size_t bytes = 4096; bytes <= 16384; bytes *= 2) {
        uint32_t *block = hd_alloc(queue, HD_DEVICE, bytes);
        hd_launch(queue, hd_range(bytes / sizeof *block), fill, block, 0x55555555);
        assert_ok(hd_wait(queue));
        hd_free(queue, block);
    }
}

TEST(a_graph_reduces_on_another_queue_beside_its_first) {
    uint32_t *values = counting_values(), *largest = allocate_zeros(HD_HOST, 2 * sizeof *largest);
    uint64_t *sums = allocate_zeros(HD_HOST, 2 * sizeof *sums);
    hd_queue *other = another_queue();
    soil_the_pool();
    hd_launch(queue, hd_range(1), fill_slowly, largest + 1, 0);
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(ITEMS), summarise_recorded, values, sums, largest);
    hd_launch(queue, hd_range(1), increment, largest);
    hd_graph *graph = end_recording();
    for (size_t round = 1; round <= 3; round++) {
        *sums = 0;
        hd_graph_launch(other, graph);
        hd_launch(queue, hd_range(ITEMS - round), summarise_recorded, values, sums + 1, largest + 1);
        assert_ok(hd_wait(other));
        assert_ok(hd_wait(queue));
        assert_true(sums[0] == sum_of(ITEMS, 0) && largest[0] == ITEMS);
        assert_true(sums[1] == sum_of(ITEMS - round, 0) && largest[1] == ITEMS - round - 1);
    }
    hd_queue_destroy(other);
    hd_graph_destroy(graph);
}

HD_KERNEL static void sum_recorded_groups(const uint32_t *values, HD_SUM(uint64_t) sum) {
    uint32_t part = hd_group_sum(values[hd_global_id(0)]);
    assert(part > 0);
    if (hd_local_id(0) == 0) *sum += part;
}

TEST(a_graph_reduces_over_groups_that_assert) {
    enum { GROUP = 8, COUNT = 300 * GROUP };
    uint32_t *values = counting_values();
    uint64_t sum = 0;
    assert_ok(hd_record_begin(queue));
    hd_launch(queue, hd_range(COUNT), increment, values);
    hd_launch(queue, hd_groups(hd_range(COUNT), hd_range(GROUP)), sum_recorded_groups, values, &sum);
    replay_and_destroy(end_recording(), 3);
    assert_int_equal(sum, sum_of(COUNT, 3));
}

HD_KERNEL static void sum_recorded_reciprocals(HD_SUM(float) sum) { *sum += 1 / (float)(hd_global_id(0) + 1); }

TEST(a_graphs_float_sum_has_the_bits_of_a_plain_launchs) {
    float *sums = allocate_zeros(HD_HOST, 3 * sizeof *sums);
    hd_launch(queue, hd_range(ITEMS), sum_recorded_reciprocals, sums);
    assert_ok(hd_record_begin(queue));
    for (int i = 1; i <= 2; i++) hd_launch(queue, hd_range(ITEMS), sum_recorded_reciprocals, sums + i);
    replay_and_destroy(end_recording(), 2);
    assert_true(sums[0] > 11 && sums[1] == sums[0] && sums[2] == sums[0]);
}
