// What a checked launch refuses, and what it does not.
#include "../conformance/fixture.h"
#include "unchecked.h"

typedef struct {
    int scale;
    struct {
        float weight;
        int *counts;
    } parts[2];
} nested;

HD_KERNEL static void count_pointers(int *count, const void *bare, nested in, HD_SUM(int) total) {
    *total += *count = (bare != NULL) + (in.parts[0].counts != NULL) + (in.parts[1].counts != NULL);
}

static int *count;

static hd_status launch_with(const void *bare, int *member) {
    static int total;
    if (!count) count = allocate_zeros(HD_SHARED, sizeof *count);
    hd_launch(queue, hd_range(1), count_pointers, count, bare, (nested){.parts[1].counts = member}, &total);
    hd_status status = hd_wait(queue);
    assert_int_equal(*count, status == HD_OK ? (bare != NULL) + (member != NULL) : 0);
    count = NULL;
    return status;
}

#define assert_refused(status, message) assert_fails(status, HD_ERROR_ARGUMENT, message)

TEST(launches_refuse_plain_memory_and_name_the_argument) {
    static int global;
    int local, *heap = malloc(sizeof *heap), *places[] = {&global, &local, heap};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_refused(launch_with(places[i], NULL), "argument 2 ('bare') points to 0x");
        assert_contains(hd_last_error(), "cannot launch kernel 'count_pointers'");
        assert_refused(launch_with(NULL, places[i]), "argument 3 ('in') has a member at byte 32 that points to 0x");
    }
    free(heap);
}

TEST(launches_refuse_freed_memory_also_after_new_allocations) {
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) {
        int *freed = hd_alloc(queue, space, 400);
        assert_ok(hd_set_label(freed + 9, "old counts"));
        hd_free(queue, freed);
        assert_ok(hd_wait(queue));
        for (int i = 0; i < 4; i++) allocate_zeros(space, 400);
        assert_refused(launch_with(NULL, freed + 1),
                       has_pool() ? "points to memory ('old counts') that was freed" : "freed");
    }
}

TEST(launches_refuse_a_freed_block_that_follows_a_live_one) {
    int *blocks[16];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) blocks[i] = hd_alloc(queue, HD_DEVICE, 4096);
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) hd_free(queue, blocks[i]);
    for (size_t i = 0; i < COUNT_OF(blocks); i += 2) {
        assert_refused(launch_with(blocks[i], NULL), "freed");
        assert_ok(launch_with(blocks[i + 1] + 1024, NULL));
    }
    if (has_pool()) assert_int_equal(hd_pointer_space(queue, blocks[1] + 1024), HD_DEVICE);
    for (size_t i = 1; i < COUNT_OF(blocks); i += 2) hd_free(queue, blocks[i]);
}

TEST(launches_take_null_ends_and_lent_memory) {
    assert_ok(launch_with(NULL, NULL));
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) {
        int *block = allocate_zeros(space, 4096);
        assert_ok(launch_with(block + 1024, block + 7));
    }
    int *heap = aligned_alloc(4096, 4096);
    hd_status lent = hd_register(queue, heap, 4096);
    if (lent != HD_ERROR_UNSUPPORTED) {
        assert_ok(lent);
        assert_ok(launch_with(heap, heap + 1024));
        assert_ok(hd_unregister(queue, heap));
    }
    assert_refused(launch_with(heap, NULL), "argument 2");
    free(heap);
}

TEST(launches_refuse_a_plain_view_by_its_label) {
    int32_t numbers[3] = {0};
    hd_view1_i32 view;
    assert_ok(hd_view_wrap(&view, queue, "numbers", numbers, 3));
    hd_launch(queue, hd_range_of(view), set_unchecked, view, 1);
    assert_refused(hd_wait(queue), "argument 1 ('view') is an attempt to access inaccessible memory space: the view "
                                   "'numbers' is in HD_PLAIN memory");
    assert_contains(hd_last_error(), "reaches HD_DEVICE, HD_HOST and HD_SHARED");
    assert_int_equal(numbers[0], 0);
}
