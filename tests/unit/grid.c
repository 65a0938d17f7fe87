#include "../testing.h"

#include "runtime/backends/grid.h"

static const hd_device large_gpu = {.info.compute_units = 132};
static const unsigned cuda_limits[3] = {INT32_MAX, 65535, 65535};

static hd_kernel_traits with_lanes(uint32_t lanes) {
    return (hd_kernel_traits){{"plain", lanes ? "wide" : ""}, .wide_items = lanes, .wide_groups = 1};
}

TEST(grids_tile_the_range_within_the_limits) {
    for (int round = 0; round < 2000; round++) {
        hd_launch_block block = {.size = {1 + random_below(PICK(5, 300, 70000)), 1 + random_below(PICK(1, 9, 400)),
                                          1 + random_below(PICK(1, 200))}};
        const unsigned limits[3] = {PICK(50, INT32_MAX), PICK(30, 65535), PICK(20, 65535)};
        hd_kernel_traits traits = with_lanes(PICK(0, 1, 2, 16));
        hd_grid_plan plan = hd_plan_grid(&large_gpu, &traits, block.size, limits);
        assert_in_range(plan.group[0] * plan.group[1] * plan.group[2], 1, HD_GROUP_THREADS);
        assert_true(plan.group[2] <= 64 && (traits.wide_items || plan.entry == HD_ENTRY_PLAIN));

        uint64_t covered = 0;
        do {
            unsigned groups[3];
            hd_grid_measure(&plan, &block, groups);
            uint64_t items = 1;
            for (int d = 0; d < 3; d++) {
                assert_in_range(groups[d], 1, limits[d]);
                assert_in_range(block.extent[d], (groups[d] - 1) * plan.group_items[d] + 1,
                                groups[d] * plan.group_items[d]);
                items *= block.extent[d];
            }
            covered += items;
        } while (hd_grid_advance(&plan, &block));
        assert_int_equal(covered, hd_item_count(&block));
    }
}

// What makes a prime range slow elsewhere is a group size that must divide it.
TEST(prime_ranges_get_full_groups_and_the_wide_entry) {
    static const uint64_t primes[][3] = {{268435399, 1, 1}, {16381, 16381, 1}, {1021, 65521, 1}, {521, 509, 251}};
    for (size_t i = 0; i < COUNT_OF(primes); i++) {
        hd_kernel_traits traits = with_lanes(4);
        hd_launch_block block = {.size = {primes[i][0], primes[i][1], primes[i][2]}};
        hd_grid_plan plan = hd_plan_grid(&large_gpu, &traits, block.size, cuda_limits);
        assert_int_equal(plan.entry, HD_ENTRY_WIDE);
        assert_int_equal(plan.group[0] * plan.group[1] * plan.group[2], HD_GROUP_THREADS);
        unsigned groups[3];
        hd_grid_measure(&plan, &block, groups);
        uint64_t room = (uint64_t)groups[0] * groups[1] * groups[2] * HD_GROUP_THREADS * traits.wide_items;
        assert_true(room < hd_item_count(&block) / 4 * 5);
    }
}

TEST(a_small_launch_has_small_groups_unless_its_item_is_light) {
    static const unsigned costs_and_groups[][2] = {{0, 64}, {500, 64}, {8, HD_GROUP_THREADS}};
    for (size_t i = 0; i < COUNT_OF(costs_and_groups); i++) {
        hd_kernel_traits traits = with_lanes(0);
        traits.item_cost = costs_and_groups[i][0];
        hd_grid_plan plan = hd_plan_grid(&large_gpu, &traits, (uint64_t[]){1024, 1, 1}, cuda_limits);
        assert_int_equal(plan.group[0], costs_and_groups[i][1]);
    }
}

TEST(a_group_takes_several_rows_unless_some_would_idle) {
    static const unsigned rows_and_heights[][2] = {{1, 1}, {5, 1}, {8, 4}, {4099, 4}};
    for (size_t i = 0; i < COUNT_OF(rows_and_heights); i++) {
        hd_kernel_traits traits = with_lanes(4);
        hd_grid_plan plan =
            hd_plan_grid(&large_gpu, &traits, (uint64_t[]){1 << 20, rows_and_heights[i][0], 1}, cuda_limits);
        assert_int_equal(plan.group[1], rows_and_heights[i][1]);
    }
}

TEST(regular_grids_keep_to_the_limits_and_waste_little) {
    for (int round = 0; round < 5000; round++) {
        hd_device device = {.info = {.is_gpu = random_below(2), .compute_units = (unsigned)PICK(1, 16, 512)}};
        const uint64_t size[3] = {1 + random_below(PICK(5, 300, 1 << 26)), 1 + random_below(PICK(1, 9, 70000)),
                                  1 + random_below(PICK(1, 200))};
        size_t most_items = PICK(1, 100, 256, 8192), most_sides[3] = {PICK(128, 8192), PICK(3, 8192), PICK(1, 64)};
        hd_grid_plan plan = hd_plan_regular_grid(&device, size, most_items, most_sides);
        assert_in_range(plan.group[0] * plan.group[1] * plan.group[2], 1, most_items);
        for (int d = 0; d < 3; d++) {
            assert_true(plan.group[d] <= most_sides[d] && __builtin_popcount(plan.group[d]) == 1);
            assert_int_equal(plan.grid_items[d] % plan.group[d], 0);
            uint64_t idle = (plan.group[d] - size[d] % plan.group[d]) % plan.group[d];
            assert_true(idle <= size[d] / 8 || size[0] * size[1] * size[2] <= 1024);
        }
    }
}
