// The part of the conformance suite whose kernels call functions of other files.
#include "../../conformance/fixture.h"
#include "library.h"

enum { WIDTH = 37, HEIGHT = 9, ITEMS = WIDTH * HEIGHT };

static HD_CONSTANT int bias = 50000;

static uint32_t helper(uint32_t x) { return ~x; }

HD_KERNEL static void scramble_all(uint32_t *values) { values[flat_index()] = helper(scramble(values[flat_index()])); }

TEST(a_linked_function_gives_what_it_does_on_the_host) {
    uint32_t *values = allocate_zeros(HD_HOST, ITEMS * sizeof *values), expected[ITEMS];
    for (int i = 0; i < ITEMS; i++) expected[i] = ~scramble(values[i] = (uint32_t)random_bits());
    hd_launch(queue, hd_range(WIDTH, HEIGHT), scramble_all, values);
    assert_ok(hd_wait(queue));
    assert_memory_equal(values, expected, sizeof expected);
}

HD_KERNEL static void reverse_by_function(sample given, sample *out) { *out = reverse_sample(given); }

TEST(a_linked_function_takes_and_gives_structs) {
    sample *out = allocate_zeros(HD_HOST, sizeof *out);
    hd_launch(queue, hd_range(1), reverse_by_function, (sample){{1, 2, 3, 4}, 0x0f}, out);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out->weights, ((double[]){4, 3, 2, 1}), sizeof out->weights);
    assert_int_equal(out->tag, 0xf0);
}

static int square(int x) { return x * x; }

HD_KERNEL static void sum_by_callback(int *out) { out[hd_global_id(0)] = sum_over(square, (int)hd_global_id(0)); }

TEST(a_linked_function_calls_back) {
    int *out = allocate_zeros(HD_HOST, WIDTH * sizeof *out);
    hd_launch(queue, hd_range(WIDTH), sum_by_callback, out);
    assert_ok(hd_wait(queue));
    for (int n = 0; n < WIDTH; n++) assert_int_equal(out[n], (n - 1) * n * (2 * n - 1) / 6);
}

HD_KERNEL static void follow_line(int *out) { *out = along_line(10) + bias + shared_line.scale * 100; }

TEST(a_linked_function_reads_its_own_constants_and_shared_ones) {
    int *out = allocate_zeros(HD_HOST, 4 * sizeof *out);
    hd_launch(queue, hd_range(1), follow_line, out);
    hd_constant_set(queue, &shared_line, &(line){3, 4});
    hd_launch(queue, hd_range(1), follow_line, out + 1);
    set_bias(queue, 2000);
    hd_launch(queue, hd_range(1), follow_line, out + 2);
    hd_constant_set(queue, &bias, &(int){60000});
    hd_launch(queue, hd_range(1), follow_line, out + 3);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, ((int[]){51221, 51334, 52334, 62334}), 4 * sizeof *out);
}

HD_KERNEL HD_GROUP_LIMIT(GROUP) static void mirror_by_function(int *out) {
    HD_LOCAL int tile[GROUP];
    tile[hd_local_id(0)] = (int)hd_global_id(0);
    int mirrored = from_mirror_item(-(int)hd_global_id(0));
    out[hd_global_id(0)] = mirrored * 1000 + tile[0];
}

TEST(a_linked_function_has_local_memory_and_barriers) {
    int *out = allocate_zeros(HD_HOST, sizeof *out * 2 * GROUP);
    hd_launch(queue, hd_grid(hd_range(2), hd_range(GROUP)), mirror_by_function, out);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < 2 * GROUP; i++)
        assert_int_equal(out[i], (GROUP - (i ^ (GROUP - 1))) * 1000 + i / GROUP * GROUP);
    hd_launch(queue, hd_grid(hd_range(1), hd_range((size_t)2 * GROUP)), mirror_by_function, out);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "32");
}
