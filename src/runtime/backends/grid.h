// How a range becomes grids of thread groups on a GPU or an OpenCL device.
#pragma once

#include "runtime/backend.h"

typedef struct {
    hd_entry_kind entry;
    unsigned group[3];       // threads
    uint64_t group_items[3]; // what one group covers
    uint64_t grid_items[3];  // the most that one grid covers
} hd_grid_plan;

// The range is not empty.
hd_grid_plan hd_plan_grid(const hd_device *device, const hd_kernel_traits *traits, const uint64_t size[3],
                          const unsigned most_groups[3]);

// For drivers that may compile a kernel anew for each shape of group: the shapes are few, and have powers of two for
// sides. The limits are those of a group's items, in all and in each dimension.
hd_grid_plan hd_plan_regular_grid(const hd_device *device, const uint64_t size[3], size_t most_items,
                                  const size_t most_sides[3]);

// For a kernel that uses groups, whose launch block counts those.
hd_grid_plan hd_plan_group_grid(const hd_launch_block *block, const unsigned most_groups[3]);

// Sets the block's extent, and gives the groups, of the grid that starts at its origin.
void hd_grid_measure(const hd_grid_plan *plan, hd_launch_block *block, unsigned groups[3]);

// Moves the origin, which starts at zero, to the next grid. False when the range is covered.
bool hd_grid_advance(const hd_grid_plan *plan, hd_launch_block *block);
