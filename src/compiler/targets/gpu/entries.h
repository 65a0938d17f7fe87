// The entry points that GPU targets share. runtime/backends/grid.c plans the grids that they expect.
#pragma once

#include "compiler/passes/passes.h"

enum { GENERIC_SPACE = 0, GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

typedef enum { THREAD_IN_GROUP, GROUP_IN_GRID, GROUP_SIZE } gpu_index;

typedef struct {
    LLVMValueRef (*read_index)(gpu_index which, unsigned dimension); // as an i32
    void (*mark_entry)(LLVMValueRef entry, const kernel *of);        // its one parameter points to the launch block
    void (*barrier)(void);
    void (*subgroup_barrier)(void);
    LLVMValueRef (*ballot)(LLVMValueRef predicate);                 // as an i64
    LLVMValueRef (*shuffle)(LLVMValueRef value, LLVMValueRef lane); // of an i32
    unsigned subgroup_size;
    unsigned block_space; // where the launch block lies
    bool defers_returns;  // a thread that leaves a loop to return is held until the rest of its sub-group has left too
} gpu_dialect;

hd_kernel_traits *build_gpu_entries(kernel_list kernels, const gpu_dialect *dialect);

// Moves the builder into a new entry point, and gives its launch block.
LLVMValueRef begin_gpu_entry(const kernel *of, hd_entry_kind kind, const gpu_dialect *dialect);

void build_gpu_group_entry(const kernel *of, const gpu_dialect *dialect, hd_kernel_traits *traits);
