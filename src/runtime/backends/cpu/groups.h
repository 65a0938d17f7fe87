// Work-groups on the CPU. One thread runs a whole group.
#pragma once

#include "runtime/backend.h"

// More than any GPU has, so that what runs there runs here.
enum { HD_CPU_LOCAL_BYTES = 256 << 10 };

hd_status hd_run_groups(const hd_function *function, const hd_launch_block *block, unsigned threads);
