#include "runtime/backends/grid.h"

#include "runtime/arithmetic.h"

#include <assert.h>

enum {
    WARP = 32,
    SMALL_GROUP = 64,
    ROW_THREADS = 64,
    MOST_LIGHT_COST = 32,
    MOST_GROUP_DEPTH = 64,
    MOST_GRID_ITEMS = 1 << 30
};
enum { MOST_CPU_GROUP_ITEMS = 4096, GROUPS_PER_CPU_THREAD = 16, FEW_ITEMS = 1024 };
enum { MANY_ROWS = 64 }; // so that a last group with idle rows costs little

// Merging items only pays when the device is full anyway, and a row keeps a warp busy.
static bool is_worth_widening(const hd_device *device, const hd_kernel_traits *traits, const uint64_t size[3]) {
    if (!*traits->entries[HD_ENTRY_WIDE]) return false;
    uint64_t threads = size[0] * size[1] * size[2] / traits->wide_items;
    return size[0] / traits->wide_items >= WARP &&
           threads / HD_GROUP_THREADS >= (uint64_t)device->info.compute_units * traits->wide_groups;
}

// The widest group that leaves few threads idle at the end of each row, so that odd widths cost nothing.
static unsigned choose_width(uint64_t row_threads, unsigned group_threads) {
    if (row_threads <= WARP) return (unsigned)row_threads;
    unsigned width = group_threads;
    while (width > WARP && hd_round_up(row_threads, width) - hd_round_up(row_threads, WARP) > row_threads / 16)
        width /= 2;
    return width;
}

hd_grid_plan hd_plan_grid(const hd_device *device, const hd_kernel_traits *traits, const uint64_t size[3],
                          const unsigned most_groups[3]) {
    hd_grid_plan plan = {.entry = is_worth_widening(device, traits, size) ? HD_ENTRY_WIDE : HD_ENTRY_PLAIN};
    uint64_t thread_items = plan.entry == HD_ENTRY_WIDE ? traits->wide_items : 1;
    uint64_t row_threads = hd_divide_up(size[0], thread_items);

    // A small launch reaches more of the device in small groups. A light item gains more from starting few groups.
    bool is_small = row_threads * size[1] * size[2] < (uint64_t)device->info.compute_units * HD_GROUP_THREADS;
    bool is_light = traits->item_cost && traits->item_cost <= MOST_LIGHT_COST;
    unsigned threads = is_small && !is_light ? SMALL_GROUP : HD_GROUP_THREADS;

    // A group of several rows finds a stencil's neighbours in its own cache. With one, the shared cache is the limit.
    unsigned most_width = size[1] % (threads / ROW_THREADS) == 0 || size[1] >= MANY_ROWS ? ROW_THREADS : threads;
    for (int d = 0; d < 3; d++) {
        uint64_t wanted = d == 0 ? choose_width(row_threads, most_width) : size[d];
        plan.group[d] = (unsigned)hd_min(wanted, d == 2 ? hd_min(threads, MOST_GROUP_DEPTH) : threads);
        assert(plan.group[d] > 0 && thread_items > 0);
        threads /= plan.group[d];
        plan.group_items[d] = plan.group[d] * (d == 0 ? thread_items : 1);
        plan.grid_items[d] = hd_min(most_groups[d], MOST_GRID_ITEMS / plan.group_items[d]) * plan.group_items[d];
    }
    return plan;
}

// A CPU's thread runs a whole group in a loop. So groups are as large as leaves each thread several.
static unsigned choose_regular_items(const hd_device *device, uint64_t items, unsigned step) {
    unsigned group = device->info.is_gpu ? HD_GROUP_THREADS : MOST_CPU_GROUP_ITEMS;
    uint64_t groups = (uint64_t)device->info.compute_units * (device->info.is_gpu ? 1 : GROUPS_PER_CPU_THREAD);
    while (group > SMALL_GROUP && items < groups * group) group /= step;
    return group;
}

hd_grid_plan hd_plan_regular_grid(const hd_device *device, const uint64_t size[3], size_t most_items,
                                  const size_t most_sides[3]) {
    hd_grid_plan plan = {.entry = HD_ENTRY_PLAIN};
    uint64_t items = size[0] * size[1] * size[2];
    unsigned step = device->info.is_gpu ? 2 : 8, left = choose_regular_items(device, items, step);
    while (left > 1 && left > most_items) left /= 2;
    for (int d = 0; d < 3; d++) {
        unsigned side = left;
        while (side > 1 && side > most_sides[d]) side /= 2;
        bool is_all_one_shape = d == 0 && items <= FEW_ITEMS;
        while (side > 1 && !is_all_one_shape && hd_round_up(size[d], side) - size[d] > size[d] / 8)
            side = (unsigned)hd_divide_up(side, step);
        left /= side;
        plan.group_items[d] = plan.group[d] = side;
        plan.grid_items[d] = MOST_GRID_ITEMS;
    }
    return plan;
}

hd_grid_plan hd_plan_group_grid(const hd_launch_block *block, const unsigned most_groups[3]) {
    hd_grid_plan plan = {.entry = HD_ENTRY_PLAIN};
    for (int d = 0; d < 3; d++) {
        plan.group[d] = block->group[d];
        plan.group_items[d] = 1;
        plan.grid_items[d] = hd_min(most_groups[d], MOST_GRID_ITEMS / plan.group[d]);
    }
    return plan;
}

void hd_grid_measure(const hd_grid_plan *plan, hd_launch_block *block, unsigned groups[3]) {
    for (int d = 0; d < 3; d++) {
        block->extent[d] = (uint32_t)hd_min(block->size[d] - block->origin[d], plan->grid_items[d]);
        groups[d] = (unsigned)hd_divide_up(block->extent[d], plan->group_items[d]);
    }
}

bool hd_grid_advance(const hd_grid_plan *plan, hd_launch_block *block) {
    for (int d = 0; d < 3; d++) {
        block->origin[d] += plan->grid_items[d];
        if (block->origin[d] < block->size[d]) return true;
        block->origin[d] = 0;
    }
    return false;
}
