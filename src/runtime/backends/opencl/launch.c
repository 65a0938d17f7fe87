#include "runtime/backends/grid.h"
#include "runtime/backends/opencl/opencl.h"

static hd_status enqueue(cl_command_queue queue, cl_kernel kernel, const hd_grid_plan *plan, const unsigned groups[3]) {
    size_t global[3], local[3];
    for (int d = 0; d < 3; d++) {
        local[d] = plan->group[d];
        global[d] = local[d] * groups[d];
    }
    return CL_CALL(clEnqueueNDRangeKernel, queue, kernel, 3, NULL, global, local, 0, NULL, NULL);
}

// The block goes by value, or else in a buffer that the driver frees when the kernel is done.
static hd_status launch_grid(const hd_cl_device *state, cl_command_queue queue, const hd_function *function,
                             const hd_grid_plan *plan, hd_launch_block *block) {
    cl_kernel kernel = ((const hd_cl_kernel *)function->entries[HD_ENTRY_PLAIN].handle)->handle;
    unsigned groups[3];
    hd_grid_measure(plan, block, groups);
    if (function->block_bytes <= HD_OPENCL_BLOCK_BYTES) {
        TRY(CL_CALL(clSetKernelArg, kernel, 0, function->block_bytes, block));
        return enqueue(queue, kernel, plan, groups);
    }
    cl_mem buffer;
    TRY(CL_MAKE(buffer, clCreateBuffer, state->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, function->block_bytes,
                block));
    hd_status status = CL_CALL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    if (status == HD_OK) status = enqueue(queue, kernel, plan, groups);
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

hd_status hd_cl_launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    hd_cl_device *state = hd_cl_device_of(device);
    hd_cl_kernel *kernel = function->entries[HD_ENTRY_PLAIN].handle;
    cl_command_queue queue;
    TRY(hd_cl_resolve_stream(device, stream, &queue));
    hd_grid_plan plan = hd_plan_regular_grid(device, block->size, kernel->most_group_items, state->most_group_items);
    block->origin[0] = block->origin[1] = block->origin[2] = 0;

    if (!state->has_usm) pthread_rwlock_rdlock(&state->svm_lock);
    pthread_mutex_lock(&kernel->lock);
    hd_status status = tell_of_svm_blocks(state, kernel);
    for (bool has_more = true; has_more && status == HD_OK; has_more = hd_grid_advance(&plan, block))
        status = launch_grid(state, queue, function, &plan, block);
    pthread_mutex_unlock(&kernel->lock);
    if (!state->has_usm) pthread_rwlock_unlock(&state->svm_lock);
    return status;
}
