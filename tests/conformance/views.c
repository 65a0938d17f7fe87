#include "fixture.h"

typedef HD_VIEW(int32_t, 6) six_ints;

// Each element gets its indices as digits.
#define NUMBERING(rank, ...)                                                            \
    HD_KERNEL static void number_view_##rank(hd_view##rank##_i32 view, size_t margin) { \
        size_t i[rank];                                                                 \
        int32_t number = 1;                                                             \
        for (unsigned d = 0; d < (rank); d++) {                                         \
            i[d] = hd_index_in(view, d, margin);                                        \
            number = number * 10 + (int32_t)i[d];                                       \
        }                                                                               \
        hd_at(view, __VA_ARGS__) += number;                                             \
    }
NUMBERING(1, i[0])
NUMBERING(2, i[0], i[1])
NUMBERING(3, i[0], i[1], i[2])
NUMBERING(4, i[0], i[1], i[2], i[3])
NUMBERING(5, i[0], i[1], i[2], i[3], i[4])
NUMBERING(6, i[0], i[1], i[2], i[3], i[4], i[5])

static void assert_numbered(const int32_t *data, const size_t *extents, unsigned rank, size_t margin) {
    size_t count = 1;
    for (unsigned d = 0; d < rank; d++) count *= extents[d];
    int32_t *found = malloc(count * sizeof *found + 1);
    hd_copy(queue, found, data, count * sizeof *found);
    assert_ok(hd_wait(queue));
    for (size_t k = 0; k < count; k++) {
        size_t number = 0, digit = 1, rest = k;
        bool is_inside = true;
        for (unsigned d = rank; d--; rest /= extents[d], digit *= 10) {
            size_t index = rest % extents[d];
            is_inside &= index >= margin && index + margin < extents[d];
            number += index * digit;
        }
        assert_int_equal(found[k], is_inside ? digit + number : 0);
    }
    free(found);
}

#define TRY_RANK(rank, ...)                                                                        \
    do {                                                                                           \
        hd_view##rank##_i32 view;                                                                  \
        assert_ok(hd_view_create(&view, queue, (hd_space)random_below(3), "digits", __VA_ARGS__)); \
        hd_launch(queue, hd_interior_of(view, margin), number_view_##rank, view, margin);          \
        assert_numbered(view.data, e, rank, margin);                                               \
        hd_view_destroy(queue, &view);                                                             \
    } while (0)

TEST(views_of_each_rank_start_as_zeros_and_have_an_item_for_each_inner_element) {
    for (size_t round = 0; round < 6; round++) {
        size_t e[6], margin = round % 3;
        for (unsigned d = 0; d < 6; d++) e[d] = round == 3 && d == 2 ? 0 : 1 + margin + random_below(4 + margin / 2);
        TRY_RANK(1, e[0]);
        TRY_RANK(2, e[0], e[1]);
        TRY_RANK(3, e[0], e[1], e[2]);
        TRY_RANK(4, e[0], e[1], e[2], e[3]);
        TRY_RANK(5, e[0], e[1], e[2], e[3], e[4]);
        TRY_RANK(6, e[0], e[1], e[2], e[3], e[4], e[5]);
    }
}

TEST(views_are_zeroed_for_every_queue_in_memory_that_was_used) {
    enum { BYTES = 3 * (1 << 16) + 5 };
    static uint8_t bytes[BYTES];
    hd_queue *other;
    assert_ok(hd_queue_create(&other, NULL));
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) {
        for (int round = 0; round < 2; round++) {
            hd_view1_u8 view;
            assert_ok(hd_view_create(&view, queue, space, "bytes", BYTES));
            hd_copy(other, bytes, view.data, BYTES);
            assert_ok(hd_wait(other));
            for (size_t i = 0; i < BYTES; i++) assert_int_equal(bytes[i], 0);
            hd_copy(queue, view.data, memset(bytes, 0x5a, BYTES), BYTES);
            assert_ok(hd_wait(queue));
            hd_view_destroy(queue, &view);
        }
    }
    hd_queue_destroy(other);
}

typedef struct {
    uint8_t red, green, blue;
} colour;
typedef HD_VIEW(colour, 2) picture;
typedef HD_STRIDED_VIEW(const colour, 2) seen_picture;

HD_KERNEL static void brighten_view(picture out, seen_picture in) {
    int row = (int)hd_global_id(1), column = (int)hd_global_id(0);
    colour *pixel = &hd_at(out, row, column);
    *pixel = hd_at(in, row, column);
    pixel->blue = (uint8_t)hd_extent(in, 0);
}

TEST(views_hold_structs_and_may_be_const_and_strided_in_kernels) {
    picture in, out;
    seen_picture turned;
    assert_ok(hd_view_create(&in, queue, HD_SHARED, "in", 5, 70));
    assert_ok(hd_view_create(&out, queue, HD_SHARED, "out", 70, 5));
    for (uint8_t r = 0; r < 5; r++)
        for (uint8_t c = 0; c < 70; c++) hd_at(in, r, c) = (colour){r, c, 0};
    assert_ok(hd_view_permute(&turned, in, 1, 0));
    hd_launch(queue, hd_range_of(out), brighten_view, out, turned);
    assert_ok(hd_wait(queue));
    for (uint8_t r = 0; r < 70; r++)
        for (uint8_t c = 0; c < 5; c++) assert_memory_equal(&hd_at(out, r, c), (&(colour){c, r, 70}), sizeof(colour));
    assert_ptr_equal(&hd_at(hd_view_cast(seen_picture, in), 2, 3), &in.data[143]);
    hd_view_destroy(queue, &in);
    hd_view_destroy(queue, &out);
}

TEST(view_indices_are_evaluated_once) {
    int32_t numbers[2][3] = {{1, 2, 3}, {4, 5, 6}};
    hd_view2_i32 view;
    assert_ok(hd_view_wrap(&view, queue, "numbers", numbers[0], 2, 3));
    int row = 1;
    unsigned char column = 1;
    assert_int_equal(hd_at(view, row++, column++), 5);
    assert_true(row == 2 && column == 2);
    assert_true(hd_extent(view, 1) == 3 && hd_extent(view, 2) == 1 && hd_stride(view, 0) == 3 && !hd_stride(view, 2));
}

TEST(view_slices_name_the_elements_that_a_loop_would) {
    enum { A = 6, B = 5, C = 7 };
    static int32_t cube[A][B][C];
    hd_view3_i32 whole;
    assert_ok(hd_view_wrap(&whole, queue, "cube", cube[0][0], A, B, C));
    for (int round = 0; round < 300; round++) {
        int only = (int)random_below(B), begin = (int)random_below(C + 1),
            end = begin + (int)random_below(C + 1 - begin);
        int step = (int)PICK(1, 2, 3, 9) * (random_below(2) ? 1 : -1), count = 0;
        HD_STRIDED_VIEW(int32_t, 2) part, again;
        assert_ok(hd_view_slice(&part, whole, hd_all(), hd_only(only), hd_span(begin, end, step)));
        assert_ok(hd_view_slice(&again, part, hd_span(1, A, -2), hd_all()));
        for (int c = step > 0 ? begin : end - 1; c >= begin && c < end; c += step, count++) {
            assert_ptr_equal(&hd_at(part, 4, count), &cube[4][only][c]);
            assert_ptr_equal(&hd_at(again, 1, count), &cube[3][only][c]);
        }
        assert_true(hd_extent(part, 0) == A && hd_extent(again, 0) == 3 && hd_extent(again, 1) == (size_t)count);
        assert_string_equal(hd_view_label(again), "cube");
    }
}

#define assert_refused(status, message) assert_fails(status, HD_ERROR_ARGUMENT, message)

TEST(view_slices_that_are_wrong_give_both_shapes_and_an_empty_view) {
    float numbers[7 * 13];
    hd_view2_f32 whole, part;
    hd_view1_f32 line;
    assert_ok(hd_view_wrap(&whole, queue, "grid", numbers, 7, 13));
    assert_refused(hd_view_slice(&part, whole, hd_span(1, 8), hd_all()),
                   "cannot take (1:8, :) of the view 'grid' with extents (7, 13): dimension 0 lies outside");
    assert_true(!part.data && !hd_extent(part, 0) && !hd_extent(part, 1));
    assert_refused(hd_view_slice(&part, whole, hd_all(), hd_span(-1, 3)), "dimension 1 lies outside");
    assert_refused(hd_view_slice(&part, whole, hd_all(), hd_span(0, SIZE_MAX)), "ends before it begins");
    assert_refused(hd_view_slice(&line, whole, hd_only(7), hd_all()), "(7, :)");
    assert_refused(hd_view_slice(&part, whole, hd_span(0, 7, 0), hd_all()), "a step of 0");
    assert_refused(hd_view_slice(&part, whole, hd_only(0), hd_all()), "leaves 1 dimensions, and the new view has 2");
    assert_refused(hd_view_slice(&line, whole, hd_all(), hd_only(0)),
                   "step by 13 elements; declare it with HD_STRIDED_VIEW");
    assert_refused(hd_view_permute(&part, whole, 1, 0), "HD_STRIDED_VIEW");
    assert_refused(hd_view_permute(&part, whole, 0, 0), "in the order (0, 0): name each dimension from 0 to 1 once");
    assert_ok(hd_view_slice(&part, whole, hd_span(0, 7, PTRDIFF_MIN), hd_span(13, 13)));
    assert_true(hd_extent(part, 0) == 1 && !hd_extent(part, 1));
}

TEST(views_that_cannot_be_made_say_why) {
    hd_view3_f32 cube;
    six_ints six;
    assert_refused(
        hd_view_create(&cube, queue, HD_DEVICE, "cube", 1LL << 31, 1LL << 31, 1),
        "the view 'cube' with extents (2147483648, 2147483648, 1): their product, in elements of 4 bytes, overflows");
    assert_null(cube.data);
    assert_refused(hd_view_create(&six, queue, HD_DEVICE, NULL, 0, 1 << 16, 1 << 16, 1 << 16, 1 << 16, 1), "overflows");
    assert_refused(hd_view_create(&cube, queue, HD_DEVICE, "cube", 2, -3, 4), "(2, -3, 4): an extent is negative");
    assert_refused(hd_view_create(&cube, queue, HD_PLAIN, "cube", 2, 3, 4), "use HD_DEVICE, HD_HOST or HD_SHARED");
    assert_refused(hd_view_create(&cube, NULL, HD_HOST, "cube", 2, 3, 4), "NULL queue");
    assert_fails(hd_view_create(&cube, queue, HD_DEVICE, "cube", 1 << 16, 1 << 16, 1 << 16), HD_ERROR_MEMORY, "'cube'");

    char label[257] = "";
    assert_refused(hd_view_create(&cube, queue, HD_HOST, memset(label, 'x', 256), 1, 1, 1), "the limit is 255");
    float *block = allocate_zeros(HD_DEVICE, 24 * sizeof *block);
    assert_refused(hd_view_wrap(&cube, queue, "cube", block + 1, 2, 3, 4), "96 bytes from byte 4 of a block of 96");
    assert_refused(hd_view_wrap(&cube, queue, "cube", NULL, 2, 3, 4), "the pointer is NULL");
}

static hd_usage usage_of(hd_space space) {
    hd_usage usage;
    assert_ok(hd_memory_usage(queue, space, &usage));
    return usage;
}

TEST(views_free_only_what_they_allocated) {
    size_t before = usage_of(HD_DEVICE).live_bytes, on_host = usage_of(HD_HOST).live_bytes;
    char label[] = "mine";
    hd_view2_f32 owner, part, wrapper, mirror;
    assert_ok(hd_view_create(&owner, queue, HD_DEVICE, label, 10, 10));
    *label = 'w';
    assert_ok(hd_view_slice(&part, owner, hd_span(0, 4), hd_span(0, 5)));
    assert_ok(hd_view_wrap(&wrapper, queue, "wrapper", owner.data, 4, 25));
    assert_ok(hd_view_mirror(&mirror, queue, part));
    assert_string_equal(hd_view_label(mirror), "mine");
    assert_true(hd_pointer_space(queue, mirror.data) == HD_HOST && hd_stride(mirror, 0) == 5 &&
                hd_at(mirror, 3, 4) == 0);
    assert_int_equal(usage_of(HD_HOST).live_bytes, on_host + 80);
    hd_view_destroy(queue, &part);
    hd_view_destroy(queue, &wrapper);
    hd_view_destroy(queue, &mirror);
    assert_int_equal(usage_of(HD_DEVICE).live_bytes, before + 400);
    hd_view_destroy(queue, &owner);
    hd_view_destroy(queue, &owner);
    assert_true(!owner.data && !hd_extent(owner, 0));
    assert_true(usage_of(HD_DEVICE).live_bytes == before && usage_of(HD_HOST).live_bytes == on_host);
}

TEST(usage_follows_allocations_in_each_space) {
    enum { SLOTS = 12 };
    struct {
        void *memory;
        size_t bytes;
    } slots[SLOTS] = {0};
    hd_usage expected[] = {usage_of(HD_DEVICE), usage_of(HD_HOST), usage_of(HD_SHARED)};
    for (size_t round = 0; round < 200 + SLOTS; round++) {
        size_t slot = round < 200 ? random_below(SLOTS) : round - 200;
        hd_usage *usage = &expected[slot % 3];
        hd_free(queue, slots[slot].memory);
        usage->live_bytes -= slots[slot].bytes;
        slots[slot].bytes = round < 200 ? random_below(100000) : 0;
        slots[slot].memory = round < 200 ? hd_alloc(queue, (hd_space)(slot % 3), slots[slot].bytes) : NULL;
        usage->live_bytes += slots[slot].bytes;
        if (usage->live_bytes > usage->peak_bytes) usage->peak_bytes = usage->live_bytes;
        for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) {
            hd_usage found = usage_of(space);
            assert_memory_equal(&found, &expected[space], sizeof found);
        }
    }
    assert_refused(hd_memory_usage(queue, HD_PLAIN, expected), "use HD_DEVICE");
    assert_refused(hd_memory_usage(queue, HD_HOST, NULL), "not NULL");
    assert_refused(hd_set_label(expected, "stack"), "pass it memory from hd_alloc");
}
