// The CPU's entry points: loops over items, of type hd_native_entry.
#pragma once

#include "compiler/passes/passes.h"

hd_kernel_traits build_cpu_entries(const kernel *of);
