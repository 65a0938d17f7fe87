// The CPU's entry point for a kernel that uses groups. One thread runs a whole group: the uniform parts of the item
// once, and the rest in loops over the items.
#pragma once

#include "compiler/passes/passes.h"

hd_kernel_traits build_cpu_group_entry(const kernel *of);
