// Views are built field by field here, so that one test covers every rank and size of element.
#include "arrays.h"

typedef struct {
    unsigned rank;
    size_t item_bytes, extents[6];
} shape;

// A slice of a permutation of a block.
typedef struct {
    ptrdiff_t strides[6];
    size_t first, bytes; // of element 0 in the block, and of the block
} layout;

static layout random_layout(const shape *of) {
    unsigned order[6] = {5, 4, 3, 2, 1, 0};
    for (unsigned i = random_below(2) ? 0 : 6; i < 6; i++) {
        unsigned other = (unsigned)random_below(i + 1), moved = order[other];
        order[other] = order[i], order[i] = moved;
    }
    layout made = {.first = PICK(0, 0, 0, 1, 4), .bytes = 0};
    bool has_gaps = random_below(3);
    size_t stride = 1;
    for (const unsigned *d = order; d < order + 6; d++) {
        if (*d >= of->rank) continue;
        if (has_gaps) stride *= PICK(1, 1, 1, 1, 2);
        bool goes_down = !random_below(6);
        made.strides[*d] = goes_down ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        if (goes_down) made.first += stride * (of->extents[*d] - 1) * of->item_bytes;
        stride *= of->extents[*d] + (has_gaps ? PICK(0, 1, 2) : 0);
    }
    made.bytes = stride * of->item_bytes + 4;
    return made;
}

static shape random_shape(void) {
    shape made = {(unsigned)PICK(1, 2, 2, 2, 3, 3, 4, 5, 6), PICK(1, 2, 3, 4, 4, 8, 8, 12, 16, 32), {0}};
    size_t room = is_emulated() ? 5000 : 50000, first = random_below(made.rank);
    for (unsigned k = 0; k < made.rank; k++) {
        size_t extent = made.rank < 5 && k < 2 ? PICK(1, 3, 17, 33, 64, 70) : PICK(1, 2, 2, 3, 5);
        if (extent > room) extent = room;
        room /= made.extents[(first + k) % made.rank] = extent;
    }
    return made;
}

static void copy_serially(const shape *of, char *to, const layout *to_layout, const char *from,
                          const layout *from_layout, unsigned d) {
    if (d == of->rank) {
        memcpy(to + to_layout->first, from + from_layout->first, of->item_bytes);
        return;
    }
    for (size_t i = 0; i < of->extents[d]; i++) {
        ptrdiff_t bytes = (ptrdiff_t)(i * of->item_bytes);
        copy_serially(of, to + bytes * to_layout->strides[d], to_layout, from + bytes * from_layout->strides[d],
                      from_layout, d + 1);
    }
}

static char *block_with(hd_space space, const char *contents, size_t bytes) {
    char *block = space == HD_PLAIN ? malloc(bytes) : hd_alloc(queue, space, bytes);
    assert_ok(hd_copy(queue, block, contents, bytes));
    return block;
}

static void release(hd_space space, char *block) {
    if (space == HD_PLAIN)
        free(block);
    else
        hd_free(queue, block);
}

static hd_any_view_ view_in(char *block, hd_space space, const shape *of, const layout *as) {
    return hd_any_view_of_(block + as->first, (hd_view_tag_){.space = space}, of->extents, as->strides, of->item_bytes,
                           of->rank);
}

static void copy_maybe_by_graph(hd_any_view_ to, hd_any_view_ from, bool is_recorded) {
    hd_graph *graph = NULL;
    if (is_recorded) assert_ok(hd_record_begin(queue));
    assert_ok(hd_view_copy_(queue, to, from));
    if (!is_recorded) return;
    assert_ok(hd_record_end(queue, &graph));
    assert_ok(hd_graph_launch(queue, graph));
    hd_graph_destroy(graph);
}

static void try_random_copy(hd_space to_space, hd_space from_space, bool shares_block, bool is_recorded) {
    shape of = random_shape();
    for (unsigned d = 0; d < of.rank && is_recorded; d++) of.extents[d] = 1 + of.extents[d] % 3; // a step for each run
    layout to = random_layout(&of), from = random_layout(&of);
    if (shares_block) to.bytes = from.bytes = to.bytes + from.bytes;
    char *source = random_bytes(from.bytes), *expected = random_bytes(to.bytes), *found = malloc(to.bytes);
    if (shares_block) memcpy(expected, source, to.bytes);
    char *to_block = block_with(to_space, expected, to.bytes);
    char *from_block = shares_block ? to_block : block_with(from_space, source, from.bytes);
    copy_serially(&of, expected, &to, source, &from, 0);

    copy_maybe_by_graph(view_in(to_block, to_space, &of, &to), view_in(from_block, from_space, &of, &from),
                        is_recorded);
    hd_copy(queue, found, to_block, to.bytes);
    assert_ok(hd_wait(queue));
    if (memcmp(found, expected, to.bytes) != 0)
        fail_msg("rank %u, items of %zu bytes, from space %d to %d", of.rank, of.item_bytes, from_space, to_space);
    release(to_space, to_block);
    if (!shares_block) release(from_space, from_block);
    free(source), free(expected), free(found);
}

TEST(view_copy_rearranges_any_layout_on_the_device) {
    for (int round = 0; round < 400; round++) try_random_copy(HD_DEVICE, HD_DEVICE, false, false);
}

TEST(view_copy_joins_any_two_spaces) {
    for (int round = 0; round < 16 * 12; round++) try_random_copy(round % 4, round / 4 % 4, false, false);
}

TEST(view_copy_reads_all_before_it_writes_an_overlap) {
    for (int round = 0; round < 80; round++) try_random_copy(round % 4, round % 4, true, false);
}

TEST(view_copy_can_be_recorded) {
    for (int round = 0; round < 16 * 4; round++) try_random_copy(round % 4, round / 4 % 4, round % 16 % 5 == 0, true);
}

TEST(view_copy_exchanges_a_halo_through_a_mirror) {
    hd_view2_f32 grid, mirror;
    HD_STRIDED_VIEW(float, 1) edge;
    HD_STRIDED_VIEW(const float, 1) inner;
    assert_ok(hd_view_create(&grid, queue, HD_DEVICE, "grid", 9, 11));
    assert_ok(hd_view_mirror(&mirror, queue, grid));
    for (int r = 0; r < 9; r++) hd_at(mirror, r, 9) = (float)r;
    assert_ok(hd_view_slice(&edge, grid, hd_all(), hd_only(0)));
    assert_ok(hd_view_slice(&inner, grid, hd_all(), hd_only(9)));
    hd_view_copy(queue, grid, mirror);
    hd_view_copy(queue, edge, inner);
    hd_view_copy(queue, mirror, grid);
    assert_ok(hd_wait(queue));
    for (int r = 0; r < 9; r++) assert_true(hd_at(mirror, r, 0) == (float)r && hd_at(mirror, r, 1) == 0);
    hd_view_destroy(queue, &grid);
    hd_view_destroy(queue, &mirror);
}

TEST(view_copy_refuses_other_shapes_and_freed_views) {
    hd_view2_f32 wide, tall, stale;
    assert_ok(hd_view_create(&wide, queue, HD_SHARED, "wide", 7, 13));
    assert_ok(hd_view_create(&tall, queue, HD_SHARED, "tall", 13, 7));
    hd_at(tall, 0, 0) = 1;
    assert_bad_argument(hd_view_copy(queue, wide, tall),
                        "the destination 'wide' has extents (7, 13), and the source 'tall' has (13, 7)");
    assert_true(hd_at(wide, 0, 0) == 0);
    assert_ok(hd_view_slice(&stale, tall, hd_span(0, 7), hd_all()));
    assert_ok(hd_view_slice(&wide, wide, hd_all(), hd_span(0, 7)));
    hd_view_destroy(queue, &tall);
    if (has_pool()) assert_bad_argument(hd_view_copy(queue, wide, stale), "'tall' was freed");
    hd_free(queue, wide.data);
}

TEST(view_copy_turns_more_than_32_bits_of_elements) {
    if (!runs_large_tests()) skip();
    enum { ROWS = 65537, COLUMNS = 65601 };
    hd_view2_u8 in, out, corner;
    HD_STRIDED_VIEW(uint8_t, 2) turned;
    uint8_t marks[2][2] = {{1, 2}, {3, 4}}, found[2];
    hd_view2_u8 of_marks;
    assert_ok(hd_view_create(&in, queue, HD_DEVICE, "in", ROWS, COLUMNS));
    assert_ok(hd_view_create(&out, queue, HD_DEVICE, "out", COLUMNS, ROWS));
    assert_ok(hd_view_wrap(&of_marks, queue, "marks", marks[0], 2, 2));
    assert_ok(hd_view_slice(&corner, in, hd_span(ROWS - 2, ROWS), hd_span(COLUMNS - 2, COLUMNS)));
    assert_ok(hd_view_permute(&turned, in, 1, 0));
    hd_view_copy(queue, corner, of_marks);
    hd_view_copy(queue, out, turned);
    hd_copy(queue, found, out.data + (size_t)ROWS * COLUMNS - 2, 2);
    assert_ok(hd_wait(queue));
    assert_true(found[0] == 2 && found[1] == 4);
    hd_view_destroy(queue, &in);
    hd_view_destroy(queue, &out);
}
