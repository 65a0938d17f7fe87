// Launches of work-groups: indices, local memory, limits and queries.
#include "group_fixture.h"

#include <stdio.h>

typedef struct {
    uint32_t local_id[4], local_size[4], group_id[4], group_count[4], global_id[4], global_size[4];
} indices;

HD_KERNEL static void tell_indices(indices *all, unsigned dimensions) {
    indices *own = &all[hd_global_id(0) + hd_global_size(0) * (hd_global_id(1) + hd_global_size(1) * hd_global_id(2))];
    for (unsigned d = 0; d < dimensions; d++) {
        own->local_id[d] = (uint32_t)hd_local_id(d), own->local_size[d] = (uint32_t)hd_local_size(d);
        own->group_id[d] = (uint32_t)hd_group_id(d), own->group_count[d] = (uint32_t)hd_group_count(d);
        own->global_id[d] = (uint32_t)hd_global_id(d), own->global_size[d] = (uint32_t)hd_global_size(d);
    }
}

static void check_indices(const indices *found, size_t item, const size_t group[4], const size_t count[4]) {
    for (int d = 0; d < 4; d++) {
        size_t size = group[d] * count[d], id = item % size;
        item /= size;
        size_t expected[] = {id % group[d], group[d], id / group[d], count[d], id, size};
        size_t given[] = {found->local_id[d],    found->local_size[d], found->group_id[d],
                          found->group_count[d], found->global_id[d],  found->global_size[d]};
        assert_memory_equal(given, expected, sizeof given);
    }
}

TEST(groups_give_each_item_its_indices) {
    for (int round = 0; round < 4; round++) {
        size_t group[4] = {PICK(1, 3, 16), PICK(1, 2, 5), PICK(1, 3), 1},
               count[4] = {PICK(1, 3), PICK(1, 2), PICK(1, 2), 1};
        size_t items = group[0] * group[1] * group[2] * count[0] * count[1] * count[2];
        indices *all = allocate_zeros(HD_SHARED, items * sizeof *all);
        hd_shape local = hd_range(group[0], group[1], group[2]);
        hd_launch(queue,
                  round % 2 ? hd_grid(hd_range(count[0], count[1], count[2]), local)
                            : hd_groups(hd_range(count[0] * group[0], count[1] * group[1], count[2] * group[2]), local),
                  tell_indices, all, 4);
        assert_ok(hd_wait(queue));
        for (size_t i = 0; i < items; i++) check_indices(&all[i], i, group, count);
    }
}

HD_KERNEL static void number_groups(uint32_t *numbers) { numbers[hd_group_id(1)] = (uint32_t)hd_global_id(1); }

TEST(groups_may_outnumber_a_grid) {
    enum { GROUPS = 65535 + 9 };
    uint32_t *numbers = allocate_zeros(HD_SHARED, GROUPS * sizeof *numbers);
    hd_launch(queue, hd_grid(hd_range(1, GROUPS), hd_range(1)), number_groups, numbers);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < GROUPS; i++) assert_int_equal(numbers[i], i);
}

HD_KERNEL static void tell_last(uint64_t *last) {
    if (hd_group_id(0) + 1 == hd_group_count(0) && hd_local_id(0) + 1 == hd_local_size(0)) *last = hd_global_id(0);
}

TEST(groups_count_past_32_bits) {
    if (!runs_large_tests()) skip();
    uint64_t *last = allocate_zeros(HD_SHARED, sizeof *last), items = (1ULL << 32) + 256;
    hd_launch(queue, hd_groups(hd_range(items), hd_range(256)), tell_last, last);
    assert_ok(hd_wait(queue));
    assert_int_equal(*last, items - 1);
}

HD_KERNEL static void count_up(uint32_t *numbers) { numbers[hd_global_id(0)] += (uint32_t)hd_global_size(0); }

TEST(groups_may_be_named_for_a_kernel_that_uses_none) {
    uint32_t *numbers = allocate_zeros(HD_SHARED, 97 * sizeof *numbers);
    hd_launch(queue, hd_grid(hd_range(3), hd_range(32)), count_up, numbers);
    hd_launch(queue, hd_grid(hd_range(0), hd_range(32)), count_up, numbers);
    hd_launch(queue, hd_groups(hd_range(0, 5), hd_range(32, 2)), number_groups, numbers);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < 97; i++) assert_int_equal(numbers[i], i < 96 ? 96 : 0);
}

// Each item fills a share of both kinds of local memory, and sums another's.
#define LOCAL_SUM(name, words)                                                                  \
    HD_KERNEL static void name(uint32_t *sums, size_t more) {                                   \
        HD_LOCAL uint32_t fixed[words];                                                         \
        uint32_t *sized = hd_local_memory(), sum = (uint32_t)((uintptr_t)sized % 128);          \
        size_t own = hd_local_id(0), size = hd_local_size(0), other = size - 1 - own;           \
        for (size_t i = own; i < (words); i += size) fixed[i] = (uint32_t)(i + hd_group_id(0)); \
        for (size_t i = own; i < more; i += size) sized[i] = (uint32_t)(3 * i);                 \
        hd_barrier();                                                                           \
        for (size_t i = other; i < (words); i += size) sum += fixed[i];                         \
        for (size_t i = other; i < more; i += size) sum += sized[i];                            \
        sums[hd_global_id(0)] = sum;                                                            \
    }
enum { FEW_WORDS = 101, MANY_WORDS = 15000, TOO_MANY_WORDS = 1 << 24 };
LOCAL_SUM(sum_few, FEW_WORDS)
LOCAL_SUM(sum_many, MANY_WORDS)
LOCAL_SUM(sum_too_many, TOO_MANY_WORDS)

static void check_local_sums(void (*kernel)(uint32_t *, size_t), size_t words, size_t more) {
    enum { GROUP = 64, ITEMS = 2 * GROUP };
    uint32_t *sums = allocate_zeros(HD_SHARED, ITEMS * sizeof *sums);
    hd_launch(queue, hd_with_local(hd_groups(hd_range(ITEMS), hd_range(GROUP)), more * sizeof *sums), kernel, sums,
              more);
    assert_ok(hd_wait(queue));
    for (size_t item = 0; item < ITEMS; item++) {
        uint32_t sum = 0;
        for (size_t i = GROUP - 1 - item % GROUP; i < words; i += GROUP) sum += (uint32_t)(i + item / GROUP);
        for (size_t i = GROUP - 1 - item % GROUP; i < more; i += GROUP) sum += (uint32_t)(3 * i);
        assert_int_equal(sums[item], sum);
    }
}

TEST(local_memory_is_there_up_to_the_limit) {
    check_local_sums(sum_few, FEW_WORDS, 0);
    check_local_sums(sum_few, FEW_WORDS, 77);
    check_local_sums(sum_few, FEW_WORDS, query(sum_few, HD_QUERY_MAX_WITH_LOCAL) / sizeof(uint32_t));
    assert_in_range(query(sum_few, HD_QUERY_LOCAL_BYTES), FEW_WORDS * sizeof(uint32_t),
                    FEW_WORDS * sizeof(uint32_t) + 127);
    if (hd_queue_device(queue)->local_memory_bytes < (MANY_WORDS + 200) * sizeof(uint32_t)) return;
    check_local_sums(sum_many, MANY_WORDS, 0);
    check_local_sums(sum_many, MANY_WORDS, 99);
}

HD_KERNEL static void swap_buffers(uint32_t *out, unsigned rounds) {
    HD_LOCAL uint32_t first[32], second[33];
    uint32_t *buffers[] = {first, second + 1};
    size_t own = hd_local_id(0);
    first[own] = (uint32_t)own;
    for (unsigned round = 0; round < rounds; round++) {
        hd_barrier();
        buffers[!(round % 2)][own] = buffers[round % 2][(own + 1) % 32] + 100;
    }
    out[hd_global_id(0)] = buffers[rounds % 2][own];
}

TEST(local_variables_may_be_listed_in_a_table) {
    uint32_t *out = allocate_zeros(HD_SHARED, 64 * sizeof *out);
    hd_launch(queue, hd_grid(hd_range(2), hd_range(32)), swap_buffers, out, 5);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < 64; i++) assert_int_equal(out[i], (i + 5) % 32 + 500);
}

HD_KERNEL HD_GROUP_LIMIT(96) static void bounded(uint32_t *out) { out[hd_global_id(0)] = (uint32_t)hd_local_id(0); }

static void check_refusal(hd_shape shape, void (*kernel)(uint32_t *, size_t), const char *part, size_t limit) {
    char stated[32];
    snprintf(stated, sizeof stated, " %zu", limit);
    assert_fails(hd_launch(queue, shape, kernel, allocate_zeros(HD_DEVICE, 1), 0), HD_ERROR_ARGUMENT, part);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, stated);
}

TEST(groups_past_a_limit_are_refused_with_it) {
    size_t most = query(sum_few, HD_QUERY_MAX_GROUP_SIZE), bytes = hd_queue_device(queue)->local_memory_bytes;
    hd_shape one = hd_range(1), small = hd_grid(one, hd_range(8));
    check_refusal(hd_grid(one, hd_range(most + 1)), sum_few, "too large", most);
    check_refusal(hd_grid(one, hd_range(most, 2)), sum_few, "too large", most);
    check_refusal(hd_grid(one, hd_range(1ULL << 32, 1ULL << 32)), sum_few, "too large", most);
    check_refusal(hd_grid(one, hd_range(1, 1, 65)), sum_few, "dimension 2", 64);
    check_refusal(hd_grid(one, hd_range(4, 0)), sum_few, "no items", 1);
    check_refusal(hd_groups(hd_range(8, 9), hd_range(8, 2)), sum_few, "does not divide", 9);
    check_refusal(hd_grid(hd_range((size_t)-1), hd_range(2)), sum_few, "negative", 2);
    check_refusal(hd_range(8), sum_few, "plain range", 1024);
    check_refusal(hd_with_local(small, query(sum_few, HD_QUERY_MAX_WITH_LOCAL) + 1), sum_few, "local memory", bytes);
    check_refusal(hd_with_local(small, (size_t)-1), sum_few, "local memory", bytes);
    check_refusal(small, sum_too_many, "local memory", bytes);
    hd_launch(queue, hd_with_local(one, 8), count_up, allocate_zeros(HD_DEVICE, 4));
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "plain range");
}

TEST(groups_keep_to_the_kernels_own_limit) {
    uint32_t *out = allocate_zeros(HD_SHARED, 96 * sizeof *out);
    assert_int_equal(query(bounded, HD_QUERY_MAX_GROUP_SIZE), 96);
    assert_int_equal(query(bounded, HD_QUERY_BEST_GROUP_SIZE), 64);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(96)), bounded, out);
    assert_ok(hd_wait(queue));
    assert_int_equal(out[95], 95);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(97)), bounded, out);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "96 items by its HD_GROUP_LIMIT");
}

TEST(groups_of_the_best_and_the_largest_size_run) {
    uint64_t *last = allocate_zeros(HD_SHARED, sizeof *last);
    for (hd_query size = HD_QUERY_BEST_GROUP_SIZE; size <= HD_QUERY_MAX_GROUP_SIZE; size++) {
        hd_launch(queue, hd_grid(hd_range(2), hd_range(query(tell_last, size))), tell_last, last);
        assert_ok(hd_wait(queue));
        assert_int_equal(*last + 1, 2 * query(tell_last, size));
    }
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
    assert_fails(hd_kernel_query(queue, tell_last, (hd_query)99, &(size_t){0}), HD_ERROR_ARGUMENT, "99");
    assert_fails(hd_kernel_query(queue, abort, HD_QUERY_LOCAL_BYTES, &(size_t){0}), HD_ERROR_ARGUMENT, "not a kernel");
    assert_ok(hd_wait(queue));
}
