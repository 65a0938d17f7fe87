#include "numbers.h"

#include <math.h>

static void check_scan(hd_element_ type, size_t count, bool is_exclusive, bool is_in_place) {
    size_t bytes = count * bytes_of(type);
    void *items = random_summands(type, count), *expected = malloc(bytes + 1);
    for (uint64_t i = 0, sum = 0; i < count; i++) {
        uint64_t before = sum;
        sum += whole_number_at(type, items, i);
        set_whole_number(type, expected, i, is_exclusive ? before : sum);
    }
    guarded_array in = upload(items, bytes, random_offset(bytes_of(type)));
    guarded_array out = is_in_place ? in : upload(NULL, bytes, random_offset(bytes_of(type)));
    assert_ok((is_exclusive ? hd_exclusive_scan_ : hd_inclusive_scan_)(queue, out.items, in.items, type, count));
    assert_holds(out, expected);
    if (!is_in_place) assert_holds(in, items);
    free(items), free(expected);
}

TEST(scans_agree_with_a_serial_loop) {
    for (const hd_element_ *type = sum_types; type < sum_types + SUM_TYPE_COUNT; type++) {
        if (!device_has(*type)) continue;
        for (size_t count = 0; count < 2; count++)
            check_scan(*type, count, false, false), check_scan(*type, count, true, true);
        check_scan(*type, 2 * 16384 + 5, random_below(2), random_below(2));
        for (int round = 0; round < 16; round++)
            check_scan(*type, random_count(100000), random_below(2), random_below(2));
    }
}

// More than 32 tiles that look back, and more than 1024 of them; more than one tile of tiles' sums.
TEST(scans_carry_sums_through_every_level) {
    check_scan(HD_U64_, 65 * 8192 + 3, false, false);
    check_scan(HD_F32_, 1057 * 16384 + 1, true, false);
    check_scan(HD_U8_, 4097 * 4096 + 9, false, true);
}

// Large enough for the CPU to write around its cache.
TEST(scans_write_large_outputs_at_any_address) {
    if (is_emulated()) skip();
    size_t count = (4 << 20) + 21;
    uint64_t *items = random_bytes(count * sizeof *items);
    guarded_array in = upload(items, count * sizeof *items, 0);
    for (size_t i = 1; i < count; i++) items[i] += items[i - 1];
    for (size_t offset = 8; offset <= 16; offset += 8) {
        guarded_array out = upload(NULL, in.bytes, offset);
        assert_ok(hd_inclusive_scan(queue, (uint64_t *)out.items, (uint64_t *)in.items, count));
        assert_holds(out, items);
    }
    free(download(in)), free(items);
}

static float *scan_floats(const float *items, size_t count, size_t in_offset, size_t out_offset) {
    guarded_array in = upload(items, count * sizeof *items, in_offset), out = upload(NULL, in.bytes, out_offset);
    assert_ok(hd_inclusive_scan(queue, (float *)out.items, (const float *)in.items, count));
    hd_free(queue, in.block);
    return download(out);
}

static void check_accuracy(const float *items, size_t count) {
    float *sums = scan_floats(items, count, 0, 0);
    double exact = 0, magnitudes = 0;
    for (size_t i = 0; i < count; i++) {
        exact += items[i], magnitudes += fabsf(items[i]);
        if (!(fabs(sums[i] - exact) <= FLOAT_SUM_ERROR * magnitudes))
            fail_msg("sum %zu is %g, not %g", i, (double)sums[i], exact);
    }
    free(sums);
}

TEST(float_scans_are_as_accurate_as_promised) {
    size_t count = count_for_accuracy();
    float *items = random_floats(count);
    check_accuracy(items, count);
    for (size_t i = 0; i < count; i++) items[i] = 0.1F;
    check_accuracy(items, count);
    free(items);
}

TEST(float_scans_have_the_same_bits_on_every_run_and_at_any_address) {
    size_t count = is_emulated() ? 20001 : 300001;
    float *items = random_floats(count), *first = scan_floats(items, count, 0, 0);
    for (int round = 0; round < (is_emulated() ? 3 : 100); round++) {
        float *again = scan_floats(items, count, random_offset(sizeof *items), random_offset(sizeof *items));
        assert_int_equal(memcmp((void *)again, (void *)first, count * sizeof *items), 0);
        free(again);
    }
    free(items), free(first);
}

TEST(infinities_and_nans_reach_only_later_sums) {
    enum { COUNT = 10000, INFINITE = 4099, OPPOSITE = 9000 };
    float *items = allocate_zeros(HD_SHARED, COUNT * sizeof *items);
    for (int i = 0; i < COUNT; i++) items[i] = -0.0F;
    items[INFINITE] = INFINITY, items[OPPOSITE] = -INFINITY;
    assert_ok(hd_exclusive_scan(queue, items, items, COUNT));
    assert_ok(hd_wait(queue));
    for (int i = 0; i <= INFINITE; i++) assert_true(items[i] == 0 && !signbit(items[i]));
    for (int i = INFINITE + 1; i < COUNT; i++) assert_true(i <= OPPOSITE ? items[i] == INFINITY : isnan(items[i]));
}

TEST(scans_evaluate_their_arguments_once) {
    short *items = allocate_zeros(HD_SHARED, 3 * sizeof *items), *out = items;
    const short *in = items;
    size_t count = 3;
    items[0] = -1, items[1] = -2, items[2] = 7;
    assert_ok(hd_inclusive_scan(queue, out++, in++, count++));
    assert_ok(hd_wait(queue));
    assert_true(out == items + 1 && in == items + 1 && count == 4);
    assert_true(items[0] == -1 && items[1] == -3 && items[2] == 4);
}

TEST(a_refused_scan_changes_nothing) {
    int *items = random_bytes(100 * sizeof *items), *nowhere = NULL;
    guarded_array array = upload(items, 100 * sizeof *items, 0);
    int *start = array.items;
    assert_bad_argument(hd_inclusive_scan(queue, start + 1, start, 50), "'out' and 'in' overlap");
    assert_bad_argument(hd_exclusive_scan(queue, start, start + 49, 50), "hd_exclusive_scan on");
    assert_bad_argument(hd_inclusive_scan(queue, start, nowhere, 1), "'in' is NULL");
    assert_bad_argument(hd_inclusive_scan(queue, start, start, 100000), "count items and not bytes");
    assert_bad_argument(hd_inclusive_scan(queue, start, start, -1), "negative count");
    assert_bad_argument(hd_inclusive_scan_(queue, (char *)start + 1, (char *)start + 1, HD_I32_, 5),
                        "align it to 4 bytes");
    assert_bad_argument(hd_inclusive_scan(queue, (bool *)start, (bool *)start, 5), "a bool cannot hold a sum");
    assert_ok(hd_inclusive_scan(queue, nowhere, nowhere, 0));
    assert_holds(array, items);
    free(items);
}
