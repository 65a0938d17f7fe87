#include "runtime/backends/grid.h"

#include "runtime/arithmetic.h"

enum { WARP = 32, SMALL_GROUP = 64, MOST_GROUP_DEPTH = 64 };

// Merging items only pays when the device is full anyway, and a row keeps a warp busy.
static bool is_worth_widening(const hd_device *device, const hd_kernel_traits *traits, const uint64_t size[3]) {
    if (!*traits->entries[HD_ENTRY_WIDE]) return false;
    uint64_t threads = size[0] * size[1] * size[2] / traits->wide_items;
    return size[0] / traits->wide_items >= WARP && threads >= (uint64_t)device->compute_units * HD_GROUP_THREADS;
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

    // A small launch reaches more of the device in small groups.
    bool is_small = row_threads * size[1] * size[2] < (uint64_t)device->compute_units * HD_GROUP_THREADS;
    unsigned threads = is_small ? SMALL_GROUP : HD_GROUP_THREADS;
    plan.group[0] = choose_width(row_threads, threads);
    plan.group[1] = (unsigned)hd_min(size[1], threads / plan.group[0]);
    plan.group[2] = (unsigned)hd_min(hd_min(size[2], MOST_GROUP_DEPTH), threads / (plan.group[0] * plan.group[1]));
    for (int d = 0; d < 3; d++) {
        plan.group_items[d] = plan.group[d] * (d == 0 ? thread_items : 1);
        plan.most_groups[d] = most_groups[d];
    }
    return plan;
}

void hd_grid_groups(const hd_grid_plan *plan, const hd_launch_block *block, unsigned groups[3]) {
    for (int d = 0; d < 3; d++)
        groups[d] = (unsigned)hd_min(hd_divide_up(block->size[d] - block->origin[d], plan->group_items[d]),
                                     plan->most_groups[d]);
}

bool hd_grid_advance(const hd_grid_plan *plan, hd_launch_block *block) {
    for (int d = 0; d < 3; d++) {
        block->origin[d] += plan->most_groups[d] * plan->group_items[d];
        if (block->origin[d] < block->size[d]) return true;
        block->origin[d] = 0;
    }
    return false;
}
