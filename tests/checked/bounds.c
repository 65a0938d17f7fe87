// What hd_at finds in kernels.
#include "../conformance/capture.h"
#include "../conformance/fixture.h"
#include "unchecked.h"

#include <assert.h>

// The fault is on stderr too, once.
static void assert_faults(const char *text) {
    begin_capture();
    hd_status status = hd_wait(queue);
    captured shown = end_capture();
    assert_fails(status, HD_ERROR_ASSERTION, text);
    assert_contains(shown.err, text);
    assert_null(strstr(strstr(shown.err, text) + 1, text));
}

enum { SHIFT_LINE = __LINE__ + 3 };
HD_KERNEL static void shift_store(hd_view2_i32 view, int down, int right) {
    int row = (int)hd_global_id(1), column = (int)hd_global_id(0);
    hd_at(view, row + down, column + right) = 1;
}

TEST(bounds_stop_each_bad_access_and_no_other) {
    enum { ROWS = 9, COLUMNS = 140, MARGIN = 2 };
    hd_view2_i32 whole, inner;
    for (int round = 0; round < 24; round++) {
        int rows = 1 + (int)random_below(ROWS - 2 * MARGIN), columns = 1 + (int)random_below(COLUMNS - 2 * MARGIN);
        int down = (int)PICK(0, 0, 0, 1, -2), right = (int)PICK(0, 0, 1, 2, -1);
        assert_ok(hd_view_create(&whole, queue, HD_SHARED, "field", ROWS, COLUMNS));
        assert_ok(hd_view_slice(&inner, whole, hd_span(MARGIN, MARGIN + rows), hd_span(MARGIN, MARGIN + columns)));
        hd_launch(queue, hd_range_of(inner), shift_store, inner, down, right);
        char text[100];
        snprintf(text, sizeof text, "is out of bounds of the view 'field' with extents (%d, %d)", rows, columns);
        if (down || right) assert_faults(text);
        assert_ok(hd_wait(queue));
        for (int k = 0; k < ROWS * COLUMNS; k++) {
            int r = k / COLUMNS - MARGIN, c = k % COLUMNS - MARGIN;
            bool is_inside = r >= 0 && r < rows && c >= 0 && c < columns;
            assert_int_equal(whole.data[k],
                             is_inside && r - down >= 0 && r - down < rows && c - right >= 0 && c - right < columns);
        }
        hd_view_destroy(queue, &whole);
    }
}

TEST(bounds_give_the_place_the_kernel_the_item_and_the_indices) {
    hd_view2_i32 view;
    assert_ok(hd_view_create(&view, queue, HD_DEVICE, "100% \"field\"", 7, 13));
    hd_launch(queue, hd_range(1, 2), shift_store, view, 6, 12);
    char text[200];
    snprintf(
        text, sizeof text,
        "bounds.c:%d: hd_at failed in kernel 'shift_store' on %s, at item (0, 1): the index (7, 12) is out of bounds "
        "of the view '100%% \"field\"' with extents (7, 13)",
        SHIFT_LINE, hd_queue_device_id(queue));
    assert_faults(text);
    hd_launch(queue, hd_range(1), shift_store, view, -1, 0);
    assert_faults("the index (-1, 0) is");
    hd_view_destroy(queue, &view);
    hd_launch(queue, hd_range(1), shift_store, view, 0, 0);
    assert_faults("with extents (0, 0), which is empty, destroyed or not yet made");
}

static int32_t read_six(hd_view6_i32 view, const int64_t *i) { return hd_at(view, i[0], i[1], i[2], i[3], i[4], i[5]); }

HD_KERNEL static void gather_six(hd_view6_i32 view, const int64_t *indices, HD_SUM(int32_t) total) {
    *total += read_six(view, indices);
}

TEST(bounds_hold_for_each_dimension_by_itself) {
    hd_view6_i32 view;
    assert_ok(hd_view_create(&view, queue, HD_DEVICE, "six", 2, 3, 4, 5, 6, 7));
    int64_t *i = allocate_zeros(HD_SHARED, 6 * sizeof *i);
    int32_t total;
    for (int d = 0; d < 12; d++) {
        i[d % 6] = d < 6 ? d + 2 : 1LL << 32;
        char text[200];
        snprintf(text, sizeof text,
                 "the index (%ld, %ld, %ld, %ld, %ld, %ld) is out of bounds of the view 'six' with extents (2, 3, 4, "
                 "5, 6, 7)",
                 i[0], i[1], i[2], i[3], i[4], i[5]);
        hd_launch(queue, hd_range(3), gather_six, view, i, &total);
        assert_faults(text);
        i[d % 6] = d % 6 + 1;
        hd_launch(queue, hd_range(3), gather_six, view, i, &total);
        assert_ok(hd_wait(queue));
    }
    hd_view_destroy(queue, &view);
}

HD_KERNEL static void reverse_in_groups(hd_view1_i32 out, hd_view1_i32 in, int limit) {
    HD_LOCAL int32_t tile[64];
    assert((int)hd_global_id(0) != limit);
    tile[hd_local_id(0)] = hd_at(in, hd_global_id(0));
    hd_barrier();
    hd_at(out, hd_global_id(0)) = tile[63 - hd_local_id(0)];
}

TEST(bounds_stop_a_group_and_stand_beside_assertions) {
    hd_view1_i32 out, in;
    assert_ok(hd_view_create(&out, queue, HD_DEVICE, "out", 256));
    assert_ok(hd_view_create(&in, queue, HD_DEVICE, "in", 255));
    hd_launch(queue, hd_groups(hd_range(256), hd_range(64)), reverse_in_groups, out, in, 7);
    assert_faults("at item 255: the index (255) is out of bounds of the view 'in' with extents (255)");
    assert_contains(hd_last_error(), "!= limit' failed in kernel 'reverse_in_groups'");
    assert_null(strstr(hd_last_error(), "at item 7:"));
    hd_view_destroy(queue, &out);
    hd_view_destroy(queue, &in);
}

HD_KERNEL static void set_through(const hd_view1_i32 *view) { hd_at(*view, 0) = 1; }
HD_KERNEL static void set_checked(hd_view1_i32 view, int32_t value) { hd_at(view, hd_global_id(0)) = value; }

TEST(spaces_are_checked_in_kernels_where_no_launch_saw_them) {
    int32_t number = 0;
    hd_view1_i32 *view = allocate_zeros(HD_SHARED, sizeof *view);
    assert_ok(hd_view_wrap(view, queue, "on the stack", &number, 1));
    const char *text =
        "attempt to access inaccessible memory space: the view 'on the stack' is in HD_PLAIN memory, and a kernel";
    hd_launch(queue, hd_range(1), set_through, view);
    assert_faults(text);
    assert_ok(launch_unchecked(queue, set_checked, *view, 1));
    assert_faults(text);
    assert_int_equal(number, 0);
}
