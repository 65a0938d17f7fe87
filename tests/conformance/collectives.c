#include "group_fixture.h"

#include <math.h>

enum { GROUPS = 2, RUN = 32 };

// The order that the manual promises.
#define DEFINE_ORDER(type)                                                                       \
    static type tree_of_##type(const type *values, size_t count, size_t width) {                 \
        type part[64];                                                                           \
        count = count < width ? count : width;                                                   \
        memcpy(part, values, count * sizeof *part);                                              \
        for (size_t step = width / 2; step; step /= 2)                                           \
            for (size_t i = 0; i < step && i + step < count; i++) part[i] += part[i + step];     \
        return part[0];                                                                          \
    }                                                                                            \
    static void scan_of_##type(const type *values, size_t count, type *out) {                    \
        type before = 0, part[RUN];                                                              \
        for (size_t start = 0; start < count; start += RUN) {                                    \
            size_t length = count - start < RUN ? count - start : RUN;                           \
            memcpy(part, values + start, length * sizeof *part);                                 \
            for (size_t step = 1; step < RUN; step *= 2)                                         \
                for (size_t i = length - 1; i >= step; i--) part[i] += part[i - step];           \
            for (size_t i = 0; i < length; i++) out[start + i] = before + (i ? part[i - 1] : 0); \
            before += part[length - 1];                                                          \
        }                                                                                        \
    }

#define DEFINE_TEST(type, random_value)                                                                         \
    DEFINE_ORDER(type)                                                                                          \
    typedef struct {                                                                                            \
        type sum, min, max, before, chosen, subgroup_sum, shuffled;                                             \
    } results_##type;                                                                                           \
    HD_KERNEL static void collect_##type(const type *values, results_##type *all, size_t from) {                \
        size_t index = hd_group_id(0) * items_of_group() + item_in_group();                                     \
        type own = values[index];                                                                               \
        all[index] = (results_##type){hd_group_sum(own),                                                        \
                                      hd_group_min(own),                                                        \
                                      hd_group_max(own),                                                        \
                                      hd_group_exclusive_sum(own),                                              \
                                      hd_group_broadcast(own, from),                                            \
                                      hd_subgroup_sum(own),                                                     \
                                      hd_subgroup_shuffle(own, hd_subgroup_lane() / 2)};                        \
    }                                                                                                           \
    static void check_##type(const type *values, const results_##type *all, size_t size, size_t from) {         \
        size_t width = query(collect_##type, HD_QUERY_SUBGROUP_SIZE);                                           \
        type before[1024], sum = tree_of_##type(values, size, RUN), min = values[0], max = values[0];           \
        scan_of_##type(values, size, before);                                                                   \
        for (size_t i = 1; i < size; i++) {                                                                     \
            if (i % RUN == 0) sum += tree_of_##type(values + i, size - i, RUN);                                 \
            min = values[i] < min ? values[i] : min, max = values[i] > max ? values[i] : max;                   \
        }                                                                                                       \
        for (size_t i = 0; i < size; i++) {                                                                     \
            size_t first = i - i % width;                                                                       \
            results_##type expected = {sum,                                                                     \
                                       min,                                                                     \
                                       max,                                                                     \
                                       before[i],                                                               \
                                       values[from],                                                            \
                                       tree_of_##type(values + first, size - first, width),                     \
                                       values[first + i % width / 2]};                                          \
            assert_memory_equal(&all[i], &expected, sizeof expected);                                           \
        }                                                                                                       \
    }                                                                                                           \
    TEST(collectives_of_##type##_have_the_same_bits_everywhere) {                                               \
        size_t shapes[][3] = {{1, 1, 1}, {5, 7, 3}, {query(collect_##type, HD_QUERY_MAX_GROUP_SIZE), 1, 1}};    \
        for (size_t s = 0; s < COUNT_OF(shapes); s++) {                                                         \
            size_t *shape = shapes[s], size = shape[0] * shape[1] * shape[2], from = random_below(size);        \
            type *values = allocate_zeros(HD_SHARED, GROUPS * size * sizeof *values);                           \
            results_##type *all = allocate_zeros(HD_SHARED, GROUPS * size * sizeof *all);                       \
            for (size_t i = 0; i < GROUPS * size; i++) values[i] = (type)(random_value);                        \
            hd_launch(queue, hd_grid(hd_range(GROUPS), hd_range(shape[0], shape[1], shape[2])), collect_##type, \
                      values, all, from);                                                                       \
            assert_ok(hd_wait(queue));                                                                          \
            for (size_t g = 0; g < GROUPS; g++) check_##type(values + g * size, all + g * size, size, from);    \
        }                                                                                                       \
    }

DEFINE_TEST(int32_t, (int64_t)random_below(2000000) - 1000000)
DEFINE_TEST(uint64_t, random_bits())
DEFINE_TEST(float, ldexp((double)(int64_t)random_bits(), -(int)random_below(12)))
DEFINE_TEST(double, ldexp((double)(int64_t)random_bits(), -(int)random_below(12)))

HD_KERNEL static void collect_awkward(float *out) {
    size_t own = hd_local_id(0);
    float zero = own % 3 ? 0.0F : -0.0F, gap = own % 5 ? NAN : (float)own;
    float results[] = {hd_group_min(zero),
                       hd_group_max(zero),
                       hd_group_sum(-0.0F),
                       hd_group_max(gap),
                       (float)hd_group_sum((uint8_t)200),
                       (float)hd_group_sum(own < 7)};
    if (own == 0) memcpy(out, results, sizeof results);
}

TEST(collectives_mind_zeros_nans_and_narrow_types) {
    static const float expected[] = {-0.0F, 0.0F, -0.0F, 35, 200 * 37, 7};
    float *out = allocate_zeros(HD_SHARED, sizeof expected);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(37)), collect_awkward, out);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, expected, sizeof expected);
}

typedef struct {
    uint64_t size, id, lane, all, some, neighbour;
} lane_view;

HD_KERNEL static void look_at_lanes(lane_view *views) {
    HD_LOCAL uint64_t posts[256];
    size_t own = item_in_group();
    posts[own] = own;
    hd_subgroup_barrier();
    views[own] = (lane_view){hd_subgroup_size(),
                             hd_subgroup_id(),
                             hd_subgroup_lane(),
                             hd_subgroup_ballot(true),
                             hd_subgroup_ballot(own % 3 == 0),
                             posts[own - hd_subgroup_lane()]};
}

// With 64 lanes, the ballots hold lane 63.
TEST(subgroups_have_the_size_that_the_host_is_told) {
    enum { ITEMS = 14 * 11 };
    size_t width = query(look_at_lanes, HD_QUERY_SUBGROUP_SIZE);
    lane_view *views = allocate_zeros(HD_SHARED, ITEMS * sizeof *views);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(14, 11)), look_at_lanes, views);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < ITEMS; i++) {
        size_t first = i - i % width;
        lane_view expected = {width, i / width, i % width, 0, 0, first};
        for (size_t lane = 0; lane < width && first + lane < ITEMS; lane++) {
            expected.all |= 1ULL << lane;
            expected.some |= (uint64_t)((first + lane) % 3 == 0) << lane;
        }
        assert_memory_equal(&views[i], &expected, sizeof expected);
    }
}
