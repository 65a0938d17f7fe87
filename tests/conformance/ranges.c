// Every item of a range runs exactly once.
#include "fixture.h"

#include <stdatomic.h>

HD_KERNEL static void bump(uint8_t *bytes) { bytes[hd_global_id(0)] += 1; }

TEST(any_size_at_any_alignment) {
    enum { LARGEST = 1048583, PADDED = LARGEST + 64 };
    static const size_t sizes[] = {0, 1, 15, 16, 17, 1023, 4099, 524287, LARGEST}, offsets[] = {0, 1, 2, 3, 15, 16};
    uint8_t *bytes = allocate_zeros(HD_SHARED, PADDED);
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        for (size_t o = 0; o < COUNT_OF(offsets); o++) {
            hd_launch(queue, hd_range(sizes[s]), bump, bytes + offsets[o]);
            assert_ok(hd_wait(queue));
            for (size_t i = 0; i < sizes[s] + 64; i++)
                if (bytes[i] != (i >= offsets[o] && i < offsets[o] + sizes[s]))
                    fail_msg("byte %zu is %d after %zu items at offset %zu", i, bytes[i], sizes[s], offsets[o]);
            memset(bytes, 0, sizes[s] + 64);
        }
    }
}

static size_t flat_index(void) {
    return (hd_global_id(2) * hd_global_size(1) + hd_global_id(1)) * hd_global_size(0) + hd_global_id(0);
}

HD_KERNEL static void number(uint32_t *cells) { cells[flat_index()] += (uint32_t)flat_index() + 1; }

static void check_numbering(uint32_t *cells, size_t x, size_t y, size_t z) {
    size_t count = x * y * z;
    hd_launch(queue, hd_range(x, y, z), number, cells);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < count + 64; i++)
        if (cells[i] != (i < count ? i + 1 : 0)) fail_msg("cell %zu of %zu x %zu x %zu is %u", i, x, y, z, cells[i]);
    memset(cells, 0, count * sizeof *cells);
}

// The CPU walks such layers in bands.
TEST(large_layers) {
    uint32_t *cells = allocate_zeros(HD_SHARED, ((size_t)257 * 67 * 35 + 64) * sizeof *cells);
    check_numbering(cells, 257, 67, 35);
    check_numbering(cells, 9001, 11, 3);
    check_numbering(cells, 1, 20011, 2);
}

HD_KERNEL static void swap_with_row_start(int *starts, int *cells) {
    int *start = &starts[hd_global_id(1)], old = *start;
    if (hd_global_size(0) == 1) *start = -1;
    cells[flat_index()] = 1000 * old + *start;
}

HD_KERNEL static void write_then_read(int *same, const int *again, int *seen, HD_SUM(int) total) {
    int before = *again;
    *same = 7;
    *total += *seen = 10 * before + *again;
}

// A load that a row's items share may be made once for all, but an item still sees its own stores.
TEST(loads_that_are_the_same_for_a_row) {
    enum { ROWS = 37, WIDEST = 131 };
    int *starts = allocate_zeros(HD_SHARED, ROWS * sizeof(int)), total;
    int *cells = allocate_zeros(HD_SHARED, sizeof(int[ROWS][WIDEST]));
    for (int width = 1; width <= WIDEST; width += 65) {
        for (int y = 0; y < ROWS; y++) starts[y] = y;
        hd_launch(queue, hd_range(width, ROWS), swap_with_row_start, starts, cells);
        assert_ok(hd_wait(queue));
        for (int i = 0; i < width * ROWS; i++)
            assert_int_equal(cells[i], 1000 * (i / width) + (width == 1 ? -1 : i / width));
    }
    hd_launch(queue, hd_range(1), write_then_read, starts + 3, starts + 3, cells, &total);
    assert_ok(hd_wait(queue));
    assert_int_equal(total, 37);
}

TEST(random_shapes_in_three_dimensions) {
    uint32_t *cells = allocate_zeros(HD_SHARED, ((size_t)700 * 40 * 12 + 64) * sizeof *cells);
    for (int round = 0; round < 60; round++)
        check_numbering(cells, random_below(PICK(4, 40, 700)), 1 + random_below(PICK(1, 40)),
                        1 + random_below(PICK(1, 12)));
}

// A GPU's grid holds 65535 groups in its outer dimensions.
TEST(tall_and_deep_ranges) {
    enum { TALL = 65535 * 256 + 259, DEEP = 65535 * 64 + 67 };
    uint32_t *cells = allocate_zeros(HD_SHARED, (TALL + 64) * sizeof *cells);
    check_numbering(cells, 1, TALL, 1);
    check_numbering(cells, 1, 1, DEEP);
    check_numbering(cells, 255, 65537, 1);
}

HD_KERNEL static void count_items(_Atomic unsigned *count) {
    atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

TEST(items_run_even_if_they_ignore_their_index) {
    _Atomic unsigned *count = allocate_zeros(HD_SHARED, sizeof *count);
    hd_launch(queue, hd_range(131, 17, 5), count_items, count);
    hd_launch(queue, hd_range(131, 0, 5), count_items, count);
    hd_launch(queue, hd_range(SIZE_MAX, SIZE_MAX, 0), count_items, count);
    assert_ok(hd_wait(queue));
    assert_int_equal(*count, 131 * 17 * 5);
}

HD_KERNEL static void report_dimension(unsigned dimension, size_t *out) {
    if (flat_index() != 3 * 5 - 1) return;
    out[0] = hd_global_id(dimension);
    out[1] = hd_global_size(dimension);
}

TEST(dimensions_past_the_range_have_one_item) {
    static const size_t sizes[] = {3, 5, 1, 1, 1};
    size_t *out = allocate_zeros(HD_SHARED, 2 * sizeof *out);
    for (unsigned d = 0; d < COUNT_OF(sizes); d++) {
        hd_launch(queue, hd_range(3, 5), report_dimension, d, out);
        assert_ok(hd_wait(queue));
        assert_int_equal(out[0], sizes[d] - 1);
        assert_int_equal(out[1], sizes[d]);
    }
}

HD_KERNEL static void stamp(uint8_t *bytes) {
    size_t i = hd_global_id(0);
    bytes[i] = (uint8_t)(i + (i >> 32) + 1);
}

HD_KERNEL static void count_wrong_stamps(const uint8_t *bytes, _Atomic size_t *tally) {
    size_t i = hd_global_id(0);
    if (bytes[i] != (uint8_t)(i + (i >> 32) + 1)) atomic_fetch_add_explicit(&tally[0], 1, memory_order_relaxed);
    if (i >= UINT32_MAX) atomic_fetch_add_explicit(&tally[1], 1, memory_order_relaxed);
}

TEST(more_items_than_32_bits_count) {
    if (!runs_large_tests()) skip();
    size_t count = ((size_t)1 << 32) + 1;
    _Atomic size_t *tally = allocate_zeros(HD_SHARED, 2 * sizeof *tally);
    uint8_t *bytes = hd_alloc(queue, HD_DEVICE, count), last = 0;
    assert_non_null(bytes);
    hd_launch(queue, hd_range(count), stamp, bytes);
    hd_launch(queue, hd_range(count), count_wrong_stamps, bytes, tally);
    hd_copy(queue, &last, bytes + count - 1, 1);
    hd_free(queue, bytes);
    assert_ok(hd_wait(queue));
    assert_int_equal(tally[0], 0);
    assert_int_equal(tally[1], 2);
    assert_int_equal(last, 2);
}

HD_KERNEL static void number_odd_cells(uint8_t *cells) {
    if (cells[flat_index()] == 0 && flat_index() % 2)
        cells[flat_index()] = (uint8_t)(flat_index() % 251 + 1);
    else
        cells[flat_index() + hd_global_size(0) * hd_global_size(1)] += flat_index() % 2 ? 100 : 1;
}

// Enough items for a large GPU to give each thread several in turn.
TEST(items_that_branch_in_a_large_range) {
    enum { WIDTH = 4099, HEIGHT = 3001, COUNT = WIDTH * HEIGHT };
    uint8_t *cells = allocate_zeros(HD_SHARED, (size_t)2 * COUNT);
    hd_launch(queue, hd_range(WIDTH, HEIGHT), number_odd_cells, cells);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++)
        if (cells[i] != (i % 2 ? i % 251 + 1 : 0) || cells[COUNT + i] != !(i % 2)) fail_msg("cell %zu is wrong", i);
}
