#include "runtime/arithmetic.h"
#include "runtime/backends/grid.h"
#include "runtime/backends/opencl/opencl.h"

enum { LEAST_ITEMS_TO_SPLIT = 1 << 16 }; // that pay for a second call

typedef struct {
    hd_cl_device *state;
    cl_command_queue queue;
    const hd_function *function;
    hd_launch_block *block;
    hd_grid_plan plan;
} launch;

static hd_status enqueue(const launch *of, cl_kernel kernel) {
    size_t global[3], local[3];
    for (int d = 0; d < 3; d++) {
        local[d] = of->plan.group[d];
        global[d] = hd_divide_up(of->block->extent[d], of->plan.group_items[d]) * local[d];
    }
    return CL_CALL(clEnqueueNDRangeKernel, of->queue, kernel, 3, NULL, global, local, 0, NULL, NULL);
}

// The block goes by value, or else in a buffer that the driver frees when the kernel is done.
static hd_status pass_block_and_enqueue(const launch *of, cl_kernel kernel) {
    size_t bytes = of->function->block_bytes;
    if (bytes <= HD_OPENCL_BLOCK_BYTES) {
        TRY(CL_CALL(clSetKernelArg, kernel, 0, bytes, of->block));
        return enqueue(of, kernel);
    }
    cl_mem buffer;
    TRY(CL_MAKE(buffer, clCreateBuffer, of->state->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, of->block));
    hd_status status = CL_CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    if (status == HD_OK) status = enqueue(of, kernel);
    hd_cl.clReleaseMemObject(buffer);
    return status;
}

static hd_status tell_of_svm_blocks(const hd_cl_device *state, hd_cl_kernel *kernel) {
    if (kernel->svm_changes == state->svm_changes || !state->svm_blocks.count) return HD_OK;
    TRY(CL_CALL(clSetKernelExecInfo, kernel->handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                state->svm_blocks.count * sizeof(void *), state->svm_blocks.items));
    kernel->svm_changes = state->svm_changes;
    return HD_OK;
}

// OpenCL refuses a size of zero.
static hd_status size_local_memory(const launch *of, cl_kernel kernel) {
    return CL_CALL(clSetKernelArg, kernel, 2, hd_max(of->function->traits->spare_bytes + of->block->local_bytes, 1),
                   NULL);
}

// Runs the items that the block's origin and extent give.
static hd_status run(const launch *of, hd_entry_kind entry) {
    hd_cl_kernel *kernel = of->function->entries[entry].handle;
    bool lists_blocks = of->state->tracks_memory && !of->state->has_usm;
    if (lists_blocks) pthread_rwlock_rdlock(&of->state->svm_lock);
    pthread_mutex_lock(&kernel->lock);
    hd_status status = lists_blocks ? tell_of_svm_blocks(of->state, kernel) : HD_OK;
    if (status == HD_OK && hd_uses_groups(of->function)) status = size_local_memory(of, kernel->handle);
    if (status == HD_OK) status = pass_block_and_enqueue(of, kernel->handle);
    pthread_mutex_unlock(&kernel->lock);
    if (lists_blocks) pthread_rwlock_unlock(&of->state->svm_lock);
    return status;
}

// The wide entry point takes the whole groups of each row, and the plain one the rest.
static hd_status run_in_two_parts(const launch *of) {
    hd_launch_block *block = of->block;
    uint32_t rest = block->extent[0] % of->plan.group[0], whole = block->extent[0] - rest;
    if (!whole || (rest && hd_item_count(block) < LEAST_ITEMS_TO_SPLIT)) return run(of, HD_ENTRY_PLAIN);
    block->extent[0] = whole;
    hd_status status = run(of, HD_ENTRY_WIDE);
    block->origin[0] += whole;
    block->extent[0] = rest;
    if (status == HD_OK && rest) status = run(of, HD_ENTRY_PLAIN);
    block->origin[0] -= whole;
    return status;
}

hd_status hd_cl_limit_group(hd_device *device, const hd_function *function, unsigned *items) {
    const hd_cl_kernel *kernel = function->entries[HD_ENTRY_PLAIN].handle;
    *items = (unsigned)hd_min(kernel->most_group_items, hd_cl_device_of(device)->most_group_items[0]);
    return HD_OK;
}

hd_status hd_cl_launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    const hd_cl_kernel *plain = function->entries[HD_ENTRY_PLAIN].handle;
    const hd_cl_kernel *wide = device->info.is_gpu ? NULL : function->entries[HD_ENTRY_WIDE].handle;
    launch made = {hd_cl_device_of(device), .function = function, .block = block};
    TRY(hd_cl_resolve_stream(device, stream, &made.queue));
    size_t most_items = hd_min(plain->most_group_items, (wide ? wide : plain)->most_group_items);
    made.plan = hd_uses_groups(function)
                    ? hd_plan_group_grid(block, (unsigned[]){INT32_MAX, INT32_MAX, INT32_MAX})
                    : hd_plan_regular_grid(device, block->size, most_items, made.state->most_group_items);
    block->origin[0] = block->origin[1] = block->origin[2] = 0;
    do {
        hd_grid_measure(&made.plan, block, (unsigned[3]){0});
        TRY(wide ? run_in_two_parts(&made) : run(&made, HD_ENTRY_PLAIN));
    } while (hd_grid_advance(&made.plan, block));
    return HD_OK;
}
