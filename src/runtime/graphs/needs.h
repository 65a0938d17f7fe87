// The kernels and the memory that a graph uses, and that the program may take away before a replay.
#pragma once

#include "runtime/backend.h"

#include <stdatomic.h>

typedef struct {
    struct hd_needed_module *modules;
    struct hd_needed_block *blocks;
    _Atomic uint64_t ended_watches; // the count at which all blocks were last seen to be there
} hd_needs;

// For a kernel that hd_module_prepare has loaded. It adds the memory that the arguments point to.
hd_status hd_needs_add_launch(hd_needs *needs, hd_device *device, const hd_kernel_record *kernel,
                              const hd_launch_block *block);

// Only memory from hd_alloc and hd_register can be watched. Any other is passed over.
hd_status hd_needs_add_memory(hd_needs *needs, const void *pointer);

hd_status hd_needs_check(hd_needs *needs);
void hd_needs_release(hd_needs *needs);
