#include "numbers.h"

#include <math.h>

// Lengths are below `usual`, but for a few. Gives the number of segments; the caller frees the offsets.
static size_t random_offsets(size_t **offsets, size_t count, size_t usual) {
    size_t most = 5000, segments = 0, *ends = *offsets = malloc((most + 1) * sizeof *ends);
    for (ends[0] = random_below(2) * random_below(count / 4 + 1); segments < most; segments++) {
        size_t length = random_below(100) ? random_below(usual) : random_count(count / 2),
               left = count - ends[segments];
        if (length > left && (!left || random_below(2))) break;
        ends[segments + 1] = ends[segments] + (length < left ? length : left);
    }
    return segments;
}

static void check_sums(hd_element_ type, size_t count, const size_t *ends, size_t segments, hd_element_ offset_type) {
    void *items = random_summands(type, count), *expected = malloc(segments * bytes_of(type) + 1);
    void *narrowed = malloc((segments + 1) * bytes_of(offset_type));
    for (size_t s = 0; s <= segments; s++) set_whole_number(offset_type, narrowed, s, ends[s]);
    for (size_t s = 0; s < segments; s++) {
        uint64_t sum = 0;
        for (size_t i = ends[s]; i < ends[s + 1]; i++) sum += whole_number_at(type, items, i);
        set_whole_number(type, expected, s, sum);
    }
    guarded_array in = upload(items, count * bytes_of(type), random_offset(bytes_of(type)));
    guarded_array out = upload(NULL, segments * bytes_of(type), random_offset(bytes_of(type)));
    guarded_array offsets =
        upload(narrowed, (segments + 1) * bytes_of(offset_type), random_offset(bytes_of(offset_type)));
    assert_ok(hd_segmented_sum_(queue, out.items, in.items, type, count, offsets.items, offset_type, segments));
    assert_holds(out, expected), assert_holds(in, items), assert_holds(offsets, narrowed);
    free(items), free(expected), free(narrowed);
}

TEST(segmented_sums_agree_with_a_serial_loop) {
    for (const hd_element_ *type = sum_types; type < sum_types + SUM_TYPE_COUNT; type++) {
        if (!device_has(*type)) continue;
        check_sums(*type, 0, (size_t[]){0, 0, 0}, 2, HD_I8_);
        check_sums(*type, 13000, (size_t[]){0, 1, 1, 12289, 13000}, 4, HD_U16_);
        for (int round = 0; round < 16; round++) {
            size_t count = random_count(100000), *ends;
            size_t segments = random_offsets(&ends, count, PICK(2, 10, 50, 300, 3000, 30000));
            check_sums(*type, count, ends, segments, (hd_element_)PICK(HD_I32_, HD_U32_, HD_I64_, HD_U64_));
            free(ends);
        }
    }
}

// The second has whole tiles of tiles' sums, and parts of others at both ends.
TEST(huge_segments_are_summed_through_every_level) {
    size_t count = (2 << 24) + 9000;
    check_sums(HD_U8_, count, (size_t[]){3, 9001, count - 5, count}, 3, HD_U32_);
}

static float *sum_floats(const float *items, size_t count, const size_t *ends, size_t segments, size_t offset) {
    guarded_array in = upload(items, count * sizeof *items, offset), out = upload(NULL, segments * sizeof *items, 0);
    guarded_array offsets = upload(ends, (segments + 1) * sizeof *ends, 0);
    assert_ok(hd_segmented_sum(queue, (float *)out.items, (float *)in.items, count, (size_t *)offsets.items, segments));
    hd_free(queue, in.block), hd_free(queue, offsets.block);
    return download(out);
}

static void check_float_sums(const float *items, size_t count, const size_t *ends, size_t segments) {
    float *sums = sum_floats(items, count, ends, segments, 0);
    for (size_t s = 0; s < segments; s++) {
        double exact = 0, magnitudes = 0;
        for (size_t i = ends[s]; i < ends[s + 1]; i++) exact += items[i], magnitudes += fabsf(items[i]);
        if (!(fabs(sums[s] - exact) <= FLOAT_SUM_ERROR * magnitudes))
            fail_msg("sum %zu is %g, not %g", s, (double)sums[s], exact);
    }
    for (size_t offset = 0; offset < 8; offset += sizeof *items) {
        float *again = sum_floats(items, count, ends, segments, offset);
        assert_int_equal(memcmp((void *)again, (void *)sums, segments * sizeof *sums), 0);
        free(again);
    }
    free(sums);
}

TEST(float_segments_are_accurate_and_have_the_same_bits_at_any_address) {
    size_t count = count_for_accuracy(), *ends;
    float *items = random_floats(count);
    size_t segments = random_offsets(&ends, count, 300);
    check_float_sums(items, count, ends, segments);
    for (size_t i = 0; i < count; i++) items[i] = 0.1F;
    check_float_sums(items, count, (size_t[]){1, 8191, count}, 2);
    free(items), free(ends);
}

TEST(bad_offsets_are_reported_and_change_nothing) {
    enum { COUNT = 10000 };
    const int *in = allocate_zeros(HD_DEVICE, COUNT * sizeof *in), before[] = {5, 6, 7};
    const long cases[][4] = {
        {0, 9000, 8999, COUNT}, {-1, 0, 1, 2}, {0, 1, 2, COUNT + 1}, {0, 1L << 60, 1L << 61, 1L << 62}};
    long *offsets = allocate_zeros(HD_SHARED, sizeof cases[0]);
    int *out = allocate_zeros(HD_SHARED, sizeof before);
    memcpy(out, before, sizeof before);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(offsets, cases[i], sizeof cases[i]);
        hd_segmented_sum(queue, out, in, COUNT, offsets, 3);
        assert_fails(hd_wait(queue), HD_ERROR_ASSERTION, "offsets from 0 to n that never decrease");
    }
    // As a byte without a sign, the last would be in order.
    memcpy(offsets, (signed char[]){0, 1, 2, -1}, 4);
    hd_segmented_sum(queue, out, in, COUNT, (signed char *)offsets, 3);
    assert_fails(hd_wait(queue), HD_ERROR_ASSERTION, "never decrease");
    assert_memory_equal(out, before, sizeof before);

    assert_ok(hd_segmented_sum(queue, out, in, COUNT, (unsigned char *)offsets, 3));
    assert_ok(hd_wait(queue));
    assert_true(out[0] == 0 && out[1] == 0 && out[2] == 0);
}

TEST(a_refused_segmented_sum_changes_nothing) {
    int *items = random_bytes(30 * sizeof *items);
    guarded_array array = upload(items, 30 * sizeof *items, 0);
    int *out = array.items, *in = out + 10, *offsets = out + 20;
    assert_bad_argument(hd_segmented_sum(queue, in + 9, in, 10, offsets, 1), "'out' and 'in' overlap");
    assert_bad_argument(hd_segmented_sum(queue, offsets + 3, in, 10, offsets, 3), "'out' and 'offsets' overlap");
    assert_bad_argument(hd_segmented_sum(queue, out, in, 10, (float *)offsets, 3), "'offsets' has a floating type");
    assert_bad_argument(hd_segmented_sum(queue, out, in, 10, (int *)NULL, 3), "'offsets' is NULL");
    assert_bad_argument(hd_segmented_sum(queue, out, in, 10, offsets, -1), "negative count");
    assert_holds(array, items);
    free(items);
}
