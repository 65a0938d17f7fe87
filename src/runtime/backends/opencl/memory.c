// Memory: Intel's unified shared memory where a device has it, and otherwise OpenCL's shared virtual memory.
#include "runtime/arithmetic.h"
#include "runtime/backends/opencl/opencl.h"
#include "runtime/devices.h"

enum { ALIGNMENT = 256 };

// Where the host may not touch shared memory while kernels run, pinned memory keeps the promise that it may.
static hd_status allocate_usm(hd_cl_device *state, hd_space space, size_t bytes, void **memory) {
    cl_context context = state->context;
    if (space == HD_DEVICE) return USM_MAKE(state, *memory, clDeviceMemAllocINTEL, context, state->id, NULL, bytes, 0);
    if (space == HD_SHARED && state->has_shared_usm)
        return USM_MAKE(state, *memory, clSharedMemAllocINTEL, context, state->id, NULL, bytes, 0);
    return USM_MAKE(state, *memory, clHostMemAllocINTEL, context, NULL, bytes, 0);
}

static hd_status allocate_svm(hd_cl_device *state, hd_space space, size_t bytes, void **memory) {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE | (space == HD_DEVICE ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER);
    *memory = hd_cl.clSVMAlloc(state->context, flags, bytes, 0);
    if (!*memory) return hd_cl_check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc");
    pthread_rwlock_wrlock(&state->svm_lock);
    hd_status status = hd_cl_set_add(&state->svm_blocks, *memory);
    state->svm_changes++;
    pthread_rwlock_unlock(&state->svm_lock);
    if (status != HD_OK) hd_cl.clSVMFree(state->context, *memory);
    return status;
}

static hd_status allocate(hd_cl_device *state, hd_space space, size_t bytes, void **memory) {
    hd_status status = (state->has_usm ? allocate_usm : allocate_svm)(state, space, bytes, memory);
    // Here CL_OUT_OF_RESOURCES does not speak of a kernel.
    return status == HD_ERROR_KERNEL ? hd_cl_check(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the allocation") : status;
}

// OpenCL cannot be asked for more than 128 bytes of alignment. Drivers for GPUs give more anyway.
hd_status hd_cl_allocate(hd_device *device, hd_space space, size_t bytes, void **memory) {
    hd_cl_device *state = hd_cl_device_of(device);
    size_t padding = state->aligns_too_little ? ALIGNMENT : 0;
    if (bytes + padding > device->info.max_alloc_bytes)
        return hd_fail(HD_ERROR_MEMORY,
                       "this device's blocks must be under %zu MiB; ask for less, or for several blocks",
                       device->info.max_alloc_bytes >> 20);
    void *start;
    TRY(allocate(state, space, bytes + padding, &start));
    size_t lead = hd_round_up((uintptr_t)start, ALIGNMENT) - (uintptr_t)start;
    *memory = (char *)start + lead;
    if (lead <= padding) return HD_OK;
    hd_cl_release(device, space, start, bytes);
    state->aligns_too_little = true;
    return hd_cl_allocate(device, space, bytes, memory);
}

static void *usm_start(hd_cl_device *state, void *memory) {
    void *start = memory;
    hd_clGetMemAllocInfoINTEL(&state->usm, state->context, memory, CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof start, &start,
                              NULL);
    return start;
}

// No block is smaller than the alignment, so only one can start this near.
static void *unlist_svm(hd_cl_device *state, void *memory) {
    pthread_rwlock_wrlock(&state->svm_lock);
    void **start = state->svm_blocks.items;
    while ((uintptr_t)memory - (uintptr_t)*start >= ALIGNMENT) start++;
    memory = *start;
    hd_cl_set_remove(&state->svm_blocks, memory);
    state->svm_changes++;
    pthread_rwlock_unlock(&state->svm_lock);
    return memory;
}

// Every queued kernel was told that it may reach the block, so the driver counts them all as its users. USM's blocking
// free would wait for them too, but PoCL's crashes while another thread queues work.
void hd_cl_release(hd_device *device, hd_space space, void *memory, size_t bytes) {
    (void)space, (void)bytes;
    hd_cl_device *state = hd_cl_device_of(device);
    void *start = state->has_usm ? usm_start(state, memory) : unlist_svm(state, memory);
    hd_cl_finish_streams(device);
    if (state->has_usm)
        hd_clMemFreeINTEL(&state->usm, state->context, start);
    else
        hd_cl.clSVMFree(state->context, start);
}

hd_status hd_cl_pin(hd_device *device, void *memory, size_t bytes) {
    (void)memory, (void)bytes;
    if (hd_cl_device_of(device)->reaches_all_memory) return HD_OK;
    return hd_fail(HD_ERROR_UNSUPPORTED, "this device cannot reach ordinary memory; use hd_alloc with HD_HOST");
}

// SVM cannot be asked.
hd_space hd_cl_locate(const void *pointer, unsigned *ordinal) {
    const hd_device_list *list = hd_devices(HD_FAMILY_SPIRV);
    for (*ordinal = 0; *ordinal < list->count; ++*ordinal) {
        const hd_cl_device *state = hd_cl_device_of(&list->devices[*ordinal]);
        if (!state->has_usm || !state->context) continue;
        cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
        hd_clGetMemAllocInfoINTEL(&state->usm, state->context, pointer, CL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type,
                                  NULL);
        if (type == CL_MEM_TYPE_DEVICE_INTEL) return HD_DEVICE;
        if (type == CL_MEM_TYPE_HOST_INTEL) return HD_HOST;
        if (type == CL_MEM_TYPE_SHARED_INTEL) return HD_SHARED;
    }
    return HD_PLAIN;
}

hd_status hd_cl_copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes) {
    const hd_cl_device *state = hd_cl_device_of(device);
    cl_command_queue queue;
    TRY(hd_cl_resolve_stream(device, stream, &queue));
    if (!state->has_usm) return CL_CALL(clEnqueueSVMMemcpy, queue, CL_FALSE, to, from, bytes, 0, NULL, NULL);
    return hd_cl_check(hd_clEnqueueMemcpyINTEL(&state->usm, queue, CL_FALSE, to, from, bytes, 0, NULL, NULL),
                       "clEnqueueMemcpyINTEL");
}
