// The entry points that GPU targets share. runtime/backends/grid.c plans the grids that they expect.
#pragma once

#include "compiler/passes/passes.h"

enum { GENERIC_SPACE = 0, GLOBAL_SPACE = 1 };

typedef enum { THREAD_IN_GROUP, GROUP_IN_GRID, GROUP_SIZE } gpu_index;

typedef struct {
    LLVMValueRef (*read_index)(gpu_index which, unsigned dimension); // as an i32
    void (*mark_entry)(LLVMValueRef entry, const kernel *of);        // its one parameter points to the launch block
    unsigned block_space;                                            // where that lies
} gpu_dialect;

hd_kernel_traits *build_gpu_entries(kernel_list kernels, const gpu_dialect *dialect);
