#include "numbers.h"

// A flag that is set has one bit, which may be any.
static void check_compaction(size_t count, size_t item_bytes, hd_element_ flag_type, unsigned kept_of_64) {
    char *items = random_bytes(count * item_bytes), *expected = malloc(count * item_bytes + 1);
    void *marks = malloc(count * bytes_of(flag_type) + 1);
    memset(expected, GUARD_BYTE, count * item_bytes);
    size_t kept = 0, found = SIZE_MAX, bits = flag_type == HD_BOOL_ ? 1 : 8 * bytes_of(flag_type);
    for (size_t i = 0; i < count; i++) {
        bool is_kept = random_below(64) < kept_of_64;
        set_whole_number(flag_type, marks, i, (uint64_t)is_kept << random_below(bits));
        if (is_kept) memcpy(expected + kept++ * item_bytes, items + i * item_bytes, item_bytes);
    }
    guarded_array in = upload(items, count * item_bytes, random_offset(PICK(1, item_bytes)));
    guarded_array out = upload(NULL, in.bytes, random_offset(item_bytes));
    guarded_array flags = upload(marks, count * bytes_of(flag_type), random_offset(bytes_of(flag_type)));
    assert_ok(hd_compact_(queue, out.items, &found, in.items, item_bytes, flags.items, flag_type, count));
    assert_holds(out, expected), assert_holds(in, items), assert_holds(flags, marks);
    assert_int_equal(found, kept);
    free(items), free(expected), free(marks);
}

TEST(compaction_agrees_with_a_serial_loop) {
    for (size_t count = 0; count < 2; count++)
        check_compaction(count, 4, HD_BOOL_, 0), check_compaction(count, 4, HD_BOOL_, 64);
    for (int round = 0; round < 150; round++)
        check_compaction(random_count(70000), PICK(1, 2, 4, 4, 8, 8, 3, 6, 12, 24),
                         (hd_element_)PICK(HD_BOOL_, HD_I8_, HD_U16_, HD_I32_, HD_U64_), PICK(0, 1, 32, 32, 63, 64));
}

HD_KERNEL static void keep_last(int *last, const int *items, const size_t *count) { *last = items[*count - 1]; }

TEST(later_work_sees_the_count_in_any_space) {
    int *items = allocate_zeros(HD_SHARED, 9 * sizeof *items), *kept = items + 4, *last = items + 8;
    const hd_space spaces[] = {HD_DEVICE, HD_HOST, HD_SHARED};
    for (int i = 0; i < 3; i++) {
        size_t *count = allocate_zeros(spaces[i], sizeof *count);
        items[i] = 10 + i;
        assert_ok(hd_compact(queue, kept, count, items, items, 4));
        assert_ok(hd_launch(queue, hd_range(1), keep_last, last, kept, count));
        assert_ok(hd_wait(queue));
        assert_int_equal(*last, 10 + i);
    }
}

TEST(compaction_takes_structs_and_evaluates_arguments_once) {
    typedef struct {
        short x, y, z;
    } point;
    point *points = allocate_zeros(HD_SHARED, 4 * sizeof *points), *out = points + 2;
    bool *marks = allocate_zeros(HD_SHARED, 2), *flags = marks;
    const point *in = points;
    size_t count, *to = &count, n = 2;
    points[1] = (point){1, 2, 3}, marks[1] = true;
    assert_ok(hd_compact(queue, out++, to++, in++, flags++, n++));
    assert_ok(hd_wait(queue));
    assert_true(out == points + 3 && to == &count + 1 && in == points + 1 && flags == marks + 1 && n == 3);
    assert_true(count == 1 && points[2].z == 3);
}

TEST(a_refused_compaction_changes_nothing) {
    size_t *items = random_bytes(30 * sizeof *items), count = 77;
    guarded_array array = upload(items, 30 * sizeof *items, 0);
    size_t *out = array.items, *in = out + 10, *flags = out + 20;
    assert_bad_argument(hd_compact(queue, out, &count, out, flags, 10), "'out' and 'in' overlap");
    assert_bad_argument(hd_compact(queue, out, &count, in, out + 9, 10), "'out' and 'flags' overlap");
    assert_bad_argument(hd_compact(queue, out, in + 3, in, flags, 10), "'count' and 'in' overlap");
    assert_bad_argument(hd_compact(queue, out, NULL, in, flags, 10), "'count' is NULL");
    assert_bad_argument(hd_compact(queue, out, &count, in, (float *)flags, 10), "'flags' has a floating type");
    char *small = allocate_zeros(HD_DEVICE, 4);
    assert_bad_argument(hd_compact(queue, out, (size_t *)small, in, flags, 10), "a block of 4");
    assert_holds(array, items);
    assert_int_equal(count, 77);
    free(items);
}
