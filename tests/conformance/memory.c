#include "fixture.h"
#include "kernels.h"

#include <stdio.h>

static const hd_space spaces[] = {HD_DEVICE, HD_HOST, HD_SHARED};

TEST(blocks_are_aligned_apart_and_reach_kernels) {
    enum { BLOCKS = 24 };
    uint32_t *blocks[BLOCKS];
    size_t counts[BLOCKS];
    for (uint32_t round = 0; round < 10 * BLOCKS; round++) {
        size_t i = round % BLOCKS;
        if (round >= BLOCKS) {
            uint32_t ends[2];
            hd_copy(queue, &ends[0], blocks[i], sizeof *ends);
            hd_copy(queue, &ends[1], blocks[i] + counts[i] - 1, sizeof *ends);
            hd_free(queue, blocks[i]);
            assert_ok(hd_wait(queue));
            assert_true(ends[0] == round - BLOCKS && ends[1] == round - BLOCKS);
        }
        hd_space space = spaces[random_below(3)];
        counts[i] = 1 + random_below(PICK(100, 10000, 1000000));
        blocks[i] = hd_alloc(queue, space, counts[i] * sizeof **blocks);
        assert_true(blocks[i] && (uintptr_t)blocks[i] % 256 == 0);
        assert_int_equal(hd_pointer_space(queue, blocks[i] + counts[i] - 1), space);
        hd_launch(queue, hd_range(counts[i]), fill, blocks[i], round);
    }
    for (size_t i = 0; i < BLOCKS; i++) hd_free(queue, blocks[i]);
}

TEST(an_empty_block_is_not_a_failure) {
    void *first = hd_alloc(queue, HD_DEVICE, 0), *second = hd_alloc(queue, HD_DEVICE, 0);
    assert_true(first && second && first != second);
    hd_free(queue, first);
    hd_free(queue, second);
    hd_free(queue, NULL);
}

TEST(freed_blocks_are_reused) {
    if (!has_pool() || has_checks()) skip();
    for (size_t s = 0; s < COUNT_OF(spaces); s++) {
        uint32_t *first = hd_alloc(queue, spaces[s], 1 << 20);
        hd_launch(queue, hd_range(1000), fill, first, 1);
        hd_free(queue, first);
        assert_ok(hd_wait(queue));
        void *second = hd_alloc(queue, spaces[s], (1 << 20) - 100);
        assert_ptr_equal(first, second);
        hd_free(queue, second);
    }
}

TEST(new_memory_is_safe_from_earlier_work) {
    for (int round = 0; round < 20; round++) {
        hd_space space = round % 2 ? HD_HOST : HD_SHARED;
        uint32_t *old = hd_alloc(queue, space, 1024);
        hd_launch(queue, hd_range(256), fill_slowly, old, 1);
        hd_free(queue, old);
        uint32_t *fresh = hd_alloc(queue, space, 1024);
        fresh[0] = 2;
        assert_ok(hd_wait(queue));
        assert_int_equal(fresh[0], 2);
        hd_free(queue, fresh);
    }
}

TEST(a_host_that_runs_ahead_does_not_pile_up_memory) {
    if (!has_pool() || has_checks()) skip();
    void *seen[1000];
    size_t distinct = 0;
    for (size_t round = 0; round < COUNT_OF(seen); round++) {
        uint32_t *block = hd_alloc(queue, HD_DEVICE, 4096);
        hd_launch(queue, hd_range(1), round < 50 ? fill_slowly : fill, block, 1);
        hd_free(queue, block);
        size_t known = 0;
        while (known < distinct && seen[known] != block) known++;
        if (known == distinct) seen[distinct++] = block;
    }
    assert_in_range(distinct, 1, 65);
}

TEST(a_failed_allocation_is_no_queue_error) {
    static const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 255, (size_t)1 << 50};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_null(hd_alloc(queue, HD_DEVICE, sizes[i]));
        assert_contains(hd_last_error(), "bytes of HD_DEVICE memory on");
    }
    assert_contains(hd_last_error(), "ask for less");
    assert_null(hd_alloc(queue, HD_SHARED, (size_t)1 << 50));
    assert_null(hd_alloc(queue, HD_PLAIN, 8));
    assert_contains(hd_last_error(), "use HD_DEVICE, HD_HOST or HD_SHARED");
    assert_ok(hd_queue_status(queue));
    allocate_zeros(HD_DEVICE, 8);
}

// The CPU's system may overcommit, or have swap space.
TEST(a_block_past_the_devices_limit_is_refused) {
    if (!is_on("cpu") && !is_on("opencl")) skip(); // the others' drivers keep to it themselves
    assert_null(hd_alloc(queue, HD_DEVICE, hd_queue_device(queue)->max_alloc_bytes + 1));
    char limit[32];
    snprintf(limit, sizeof limit, "%s %zu MiB", is_on("cpu") ? "has only" : "",
             hd_queue_device(queue)->max_alloc_bytes >> 20);
    assert_contains(hd_last_error(), limit);
}

TEST(a_bad_free_is_reported_and_harms_nothing) {
    char on_stack, *block = hd_alloc(queue, HD_HOST, 1000);
    hd_free(queue, &on_stack);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "did not come from hd_alloc");
    hd_free(queue, block + 16);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "16 bytes into a block");
    hd_free(queue, block);
    assert_ok(hd_wait(queue));
    hd_free(queue, block);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "freed already");
    assert_ptr_not_equal(allocate_zeros(HD_HOST, 1000), allocate_zeros(HD_HOST, 1000));
}

TEST(trimming_gives_back_only_unused_memory) {
    uint32_t *kept = allocate_zeros(HD_SHARED, 4096), *freed = hd_alloc(queue, HD_DEVICE, 4096);
    hd_launch(queue, hd_range(1024), fill_slowly, freed, 7);
    hd_copy(queue, kept, freed, 4096);
    hd_free(queue, freed);
    hd_pool_trim(queue);
    assert_ok(hd_wait(queue));
    assert_int_equal(kept[0], 7);
    hd_free(queue, freed);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "did not come from hd_alloc");
}

TEST(ordinary_memory_can_be_lent) {
    static uint32_t values[5000];
    uint32_t *lent = values + 3;
    assert_int_equal(hd_pointer_space(queue, lent), HD_PLAIN);
    assert_ok(hd_register(queue, lent, 4000 * sizeof *lent));
    assert_int_equal(hd_pointer_space(queue, lent + 3999), HD_HOST);
    assert_fails(hd_register(queue, lent + 1, 4), HD_ERROR_ARGUMENT, "registered already");
    hd_free(queue, lent);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "hd_unregister");

    hd_launch(queue, hd_range(4000), fill_slowly, lent, 9);
    assert_ok(hd_unregister(queue, lent));
    assert_true(values[2] == 0 && lent[0] == 9 && lent[3999] == 9 && lent[4000] == 0);
    assert_int_equal(hd_pointer_space(queue, lent), HD_PLAIN);
    assert_fails(hd_unregister(queue, lent), HD_ERROR_ARGUMENT, "is not lent");
    assert_fails(hd_register(queue, NULL, 4), HD_ERROR_ARGUMENT, "no region");
    assert_fails(hd_register(queue, allocate_zeros(HD_HOST, 8), 8), HD_ERROR_ARGUMENT, "hd_alloc gave");
}
