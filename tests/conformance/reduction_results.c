// What a reduction promises of its result: its bits, its accuracy, where it may go, and what errors do to it.
#include "fixture.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

HD_KERNEL static void dot(const float *x, const float *y, HD_SUM(float) sum) {
    *sum += x[hd_global_id(0)] * y[hd_global_id(0)];
}

TEST(a_float_sum_has_the_same_bits_each_time_and_at_each_alignment) {
    enum { ITEMS = 40009, SHIFTS = 5 };
    static float values[2][ITEMS];
    double exact = 0, size = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        for (int k = 0; k < 2; k++)
            values[k][i] = ldexpf((float)random_below(1 << 24) - 0x1p23F, -(int)random_below(20));
        exact += (double)values[0][i] * values[1][i];
        size += fabs((double)values[0][i] * values[1][i]);
    }
    float *x = allocate_zeros(HD_DEVICE, sizeof values), *y = allocate_zeros(HD_DEVICE, sizeof values);
    float *sums = allocate_zeros(HD_HOST, 100 * sizeof *sums);
    for (int run = 0; run < 100; run++) {
        float *from_x = x + run % SHIFTS, *from_y = y + run / SHIFTS % SHIFTS;
        hd_copy(queue, from_x, values[0], sizeof *values);
        hd_copy(queue, from_y, values[1], sizeof *values);
        hd_launch(queue, hd_range(ITEMS), dot, from_x, from_y, &sums[run]);
    }
    assert_ok(hd_wait(queue));
    assert_true(fabs(sums[0] - exact) < 1e-6 * size);
    for (int run = 1; run < 100; run++) assert_memory_equal(&sums[run], &sums[0], sizeof *sums);
}

HD_KERNEL static void add_tenths(float tenth, HD_SUM(float) sum) { *sum += tenth; }
HD_KERNEL static void add_tenths_to_bin(float tenth, unsigned bin, HD_SUM_ARRAY(float, 20) sums) { sums[bin] += tenth; }

// A plain loop is 1% off after 10^6 of them.
TEST(many_small_floats_sum_accurately) {
    size_t items = runs_large_tests() || is_on("cpu") ? 100000000 : 1000000;
    float sum, sums[20];
    hd_launch(queue, hd_range(items), add_tenths, 0.1F, &sum);
    hd_launch(queue, hd_range(items / 4), add_tenths_to_bin, 0.1F, 7, sums);
    assert_ok(hd_wait(queue));
    assert_true(fabs(sum / (0.1 * (double)items) - 1) < 1e-5);
    assert_true(fabs(sums[7] / (0.025 * (double)items) - 1) < 1e-5);
}

typedef struct {
    uint32_t value;
    uint64_t index;
} place;

HD_KERNEL static void count_and_find(uint64_t peak, HD_SUM(uint64_t) sum, HD_ARGMAX(place) greatest) {
    size_t i = hd_global_id(0);
    *sum += i;
    hd_keep_max(greatest, i == peak ? 1000 : (uint32_t)i % 256, i);
}

TEST(a_reduction_counts_past_32_bits) {
    if (!runs_large_tests()) skip();
    for (uint64_t half = 1ULL << 30; half <= 1ULL << 31; half *= 2) {
        uint64_t items = 2 * half + 1, sum;
        place found;
        hd_launch(queue, hd_range(items), count_and_find, items - 1, &sum, &found);
        assert_ok(hd_wait(queue));
        assert_int_equal(sum, half * items);
        assert_int_equal(found.index, items - 1);
    }
}

HD_KERNEL static void sum_by_int(const uint8_t *middle, HD_SUM(uint32_t) sum) { *sum += middle[(int)hd_global_id(0)]; }

// Only the CPU has memory that costs nothing until it is written.
TEST(a_reductions_index_wraps_at_32_bits) {
    if (!runs_large_tests() || !is_on("cpu") || has_checks()) skip();
    size_t half = 1UL << 31, beyond = 1 << 20;
    uint8_t *bytes = calloc(2 * half + beyond, 1);
    assert_non_null(bytes);
    memset(bytes, 1, beyond);
    uint32_t sum;
    hd_launch(queue, hd_range(half + beyond), sum_by_int, bytes + half, &sum);
    assert_ok(hd_wait(queue));
    assert_int_equal(sum, beyond);
    free(bytes);
}

HD_KERNEL static void count(HD_SUM(uint32_t) items) { ++*items; }
HD_KERNEL static void sum_of(const uint32_t *values, HD_SUM(uint32_t) sum) { *sum += values[hd_global_id(0)]; }

TEST(a_result_goes_to_any_memory_and_later_work_sees_it) {
    uint32_t *heap = malloc(sizeof *heap), on_stack, seen[5];
    uint32_t *places[] = {allocate_zeros(HD_DEVICE, 4), allocate_zeros(HD_HOST, 4), allocate_zeros(HD_SHARED, 4), heap,
                          &on_stack};
    uint32_t *copies = allocate_zeros(HD_DEVICE, sizeof seen);
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        hd_launch(queue, hd_range(3000 + i), count, places[i]);
        hd_copy(queue, &copies[i], places[i], sizeof *copies);
    }
    hd_launch(queue, hd_range(COUNT_OF(seen)), sum_of, copies, &copies[0]);
    hd_copy(queue, seen, copies, sizeof seen);
    hd_status status = hd_wait(queue);
    free(heap);
    assert_ok(status);
    assert_memory_equal(seen, ((uint32_t[]){15010, 3001, 3002, 3003, 3004}), sizeof seen);
}

HD_KERNEL static void count_twice(HD_SUM(uint64_t) first, HD_SUM(uint32_t) second) { ++*first, ++*second; }

TEST(a_bad_place_for_a_result_is_refused) {
    uint64_t *pair = allocate_zeros(HD_SHARED, 12);
    uint32_t other = 7;
    hd_launch(queue, hd_range(9), count_twice, NULL, &other);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "the result of 'first' is NULL");
    hd_launch(queue, hd_range(9), count_twice, pair + 1, &other);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "takes 8 bytes from byte 8 of a block of 12");
    hd_launch(queue, hd_range(9), count_twice, pair, (uint32_t *)pair + 1);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "'first' and 'second' overlap");
    hd_launch(queue, hd_range(1ULL << 62), count_twice, pair, &other);
    assert_fails(hd_wait(queue), HD_ERROR_MEMORY, "scratch memory");
    assert_true(*pair == 0 && other == 7);
}

HD_KERNEL static void count_but_fail(size_t failing, HD_SUM(uint32_t) items) {
    assert(hd_global_id(0) != failing);
    ++*items;
}

HD_KERNEL static void count_groups_but_fail(size_t failing, HD_SUM(uint32_t) groups) {
    assert(hd_global_id(0) != failing);
    *groups += hd_local_id(0) == 0;
}

TEST(a_failed_assertion_leaves_later_reductions_right) {
    hd_shape groups = hd_grid(hd_range(70), hd_range(32));
    uint32_t found[3];
    hd_launch(queue, hd_range(50000), count_but_fail, 77, &found[0]);
    assert_fails(hd_wait(queue), HD_ERROR_ASSERTION, "at item 77");
    hd_launch(queue, groups, count_groups_but_fail, 77, &found[0]);
    assert_fails(hd_wait(queue), HD_ERROR_ASSERTION, "at item 77");
    hd_launch(queue, hd_range(50000), count_but_fail, SIZE_MAX, &found[0]);
    hd_launch(queue, groups, count_groups_but_fail, SIZE_MAX, &found[1]);
    hd_launch(queue, hd_range(70000), count, &found[2]);
    assert_ok(hd_wait(queue));
    assert_memory_equal(found, ((uint32_t[]){50000, 70, 70000}), sizeof found);
}
