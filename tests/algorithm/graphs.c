// The algorithms in graphs, which read their arrays at each replay, and beside other threads' work.
#include "arrays.h"

#include <pthread.h>

enum { SEGMENTS = 7 };

// Sorts the keys, keeps those that came from odd places, and takes the running sums and the segments' sums of all.
typedef struct {
    size_t count, *kept, *offsets;
    uint16_t *keys;
    uint32_t *places, *odd, *sums, *totals;
    uint8_t *flags;
} pipeline;

HD_KERNEL static void number_places(uint32_t *places) { places[hd_global_id(0)] = (uint32_t)hd_global_id(0); }
HD_KERNEL static void flag_odd(uint8_t *flags, const uint32_t *places) {
    flags[hd_global_id(0)] = places[hd_global_id(0)] % 2;
}

#define SHARED(member, count) (made.member = allocate_zeros(HD_SHARED, (count) * sizeof *made.member))

static pipeline make_pipeline(size_t count) {
    pipeline made = {.count = count};
    SHARED(kept, 1), SHARED(offsets, SEGMENTS + 1), SHARED(totals, SEGMENTS);
    SHARED(keys, count), SHARED(places, count), SHARED(odd, count), SHARED(sums, count), SHARED(flags, count);
    for (size_t s = 0; s <= SEGMENTS; s++) made.offsets[s] = count * s * s / SEGMENTS / SEGMENTS;
    return made;
}

static void queue_pipeline(hd_queue *on, pipeline p) {
    hd_launch(on, hd_range(p.count), number_places, p.places);
    hd_sort_by_key(on, p.keys, p.places, p.count);
    hd_launch(on, hd_range(p.count), flag_odd, p.flags, p.places);
    hd_fill(on, p.odd, UINT32_MAX, p.count);
    hd_compact(on, p.odd, p.kept, p.places, p.flags, p.count);
    hd_inclusive_scan(on, p.sums, p.places, p.count);
    hd_segmented_sum(on, p.totals, p.places, p.count, p.offsets, SEGMENTS);
}

// The caller passes them to assert_results.
static uint16_t *give_keys(pipeline p) {
    uint16_t *keys = random_bytes(p.count * sizeof *keys);
    memcpy(p.keys, keys, p.count * sizeof *keys);
    return keys;
}

static void assert_results(pipeline p, uint16_t *given) {
    size_t kept = 0;
    uint32_t sum = 0;
    for (size_t i = 0; i < p.count; i++) {
        assert_true(p.places[i] < p.count && p.keys[i] == given[p.places[i]]);
        assert_true(!i || p.keys[i - 1] < p.keys[i] || (p.keys[i - 1] == p.keys[i] && p.places[i - 1] < p.places[i]));
        if (p.places[i] % 2) assert_int_equal(p.odd[kept++], p.places[i]);
        assert_int_equal(p.sums[i], sum += p.places[i]);
    }
    assert_int_equal(*p.kept, kept);
    assert_int_equal(p.odd[kept], UINT32_MAX);
    for (size_t s = 0; s < SEGMENTS; s++) {
        sum = 0;
        for (size_t i = p.offsets[s]; i < p.offsets[s + 1]; i++) sum += p.places[i];
        assert_int_equal(p.totals[s], sum);
    }
    free(given);
}

// The second needs more scratch memory than the first, which goes on using its own.
TEST(a_graph_holds_every_algorithm) {
    pipeline small = make_pipeline(3001), large = make_pipeline(is_emulated() ? 17001 : 300001);
    hd_graph *graph;
    assert_ok(hd_record_begin(queue));
    queue_pipeline(queue, small);
    queue_pipeline(queue, large);
    assert_ok(hd_record_end(queue, &graph));
    assert_ok(hd_wait(queue));
    assert_int_equal(large.odd[0], 0);
    for (int replay = 0; replay < 3; replay++) {
        uint16_t *small_keys = give_keys(small), *large_keys = give_keys(large);
        hd_pool_trim(queue);
        assert_ok(hd_graph_launch(queue, graph));
        assert_ok(hd_wait(queue));
        assert_results(small, small_keys);
        assert_results(large, large_keys);
    }
    hd_graph_destroy(graph);
}

TEST(a_graph_with_a_refused_algorithm_is_not_made) {
    int *items = allocate_zeros(HD_SHARED, 8 * sizeof *items);
    hd_graph *graph;
    assert_ok(hd_record_begin(queue));
    assert_ok(hd_fill(queue, items, 1, 8));
    assert_fails(hd_inclusive_scan(queue, items + 1, items, 4), HD_ERROR_ARGUMENT, "overlap");
    assert_bad_argument(hd_record_end(queue, &graph), "overlap");
    assert_null(graph);
    assert_int_equal(items[0], 0);
}

static void *queue_in_thread(void *work) {
    queue_pipeline(queue, *(pipeline *)work);
    return NULL;
}

TEST(threads_share_a_queues_scratch_memory) {
    enum { THREADS = 3 };
    pipeline works[THREADS];
    uint16_t *keys[THREADS];
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        works[i] = make_pipeline((i + 1) * (is_emulated() ? 3001 : 50001));
        keys[i] = give_keys(works[i]);
    }
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, queue_in_thread, &works[i]), 0);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < THREADS; i++) assert_results(works[i], keys[i]);
}
