// The CUDA back end. It works in each device's primary context, which the CUDA runtime and its libraries share.
#include "runtime/backends/cuda/driver.h"
#include "runtime/backends/grid.h"

#include <stdatomic.h>

static struct gpu {
    int handle;
    bool migrates;      // the host may touch managed memory while kernels run
    bool maps_in_place; // registered memory has the same address on the device
    void *_Atomic context;
} gpus[HD_MAX_DEVICES_PER_BACKEND];

// The context is made on first use, since that takes a third of a second, and is kept until the process ends.
// It is current only during our calls, so the caller's choice of device is never disturbed.
static int enter(const hd_device *device) {
    struct gpu *gpu = &gpus[device->ordinal];
    void *context = gpu->context;
    if (!context) {
        int result = hd_cuda.cuDevicePrimaryCtxRetain(&context, gpu->handle);
        if (result != HD_CU_SUCCESS) return result;
        gpu->context = context;
    }
    return hd_cuda.cuCtxPushCurrent(context);
}

static int leave(int result) {
    void *context;
    hd_cuda.cuCtxPopCurrent(&context);
    return result;
}

#define RESULT_OF(device, call) (enter(device) ?: leave(hd_cuda.call))
#define CALL(device, function, ...) hd_cuda_check(RESULT_OF(device, function(__VA_ARGS__)), #function)
#define QUERY(function, ...) hd_cuda_check(hd_cuda.function(__VA_ARGS__), #function)

static hd_status describe_device(int ordinal, hd_device *device) {
    struct gpu *gpu = &gpus[ordinal];
    TRY(QUERY(cuDeviceGet, &gpu->handle, ordinal));
    TRY(QUERY(cuDeviceGetName, device->name, sizeof device->name, gpu->handle));
    TRY(QUERY(cuDeviceTotalMem, &device->memory_bytes, gpu->handle));
    int major, minor, multiprocessors, migrates, maps_in_place;
    TRY(QUERY(cuDeviceGetAttribute, &major, HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu->handle));
    TRY(QUERY(cuDeviceGetAttribute, &minor, HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu->handle));
    TRY(QUERY(cuDeviceGetAttribute, &multiprocessors, HD_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu->handle));
    TRY(QUERY(cuDeviceGetAttribute, &migrates, HD_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, gpu->handle));
    TRY(QUERY(cuDeviceGetAttribute, &maps_in_place, HD_CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
              gpu->handle));
    device->level = (unsigned)(10 * major + minor);
    device->compute_units = (unsigned)multiprocessors;
    gpu->migrates = migrates && hd_cuda.cuMemAllocManaged;
    gpu->maps_in_place = maps_in_place;
    return HD_OK;
}

static hd_status discover(hd_device devices[HD_MAX_DEVICES_PER_BACKEND], unsigned *count) {
    TRY(hd_cuda_open());
    int found;
    TRY(QUERY(cuDeviceGetCount, &found));
    if (found <= 0) return hd_cuda_check(HD_CU_ERROR_NO_DEVICE, "cuDeviceGetCount");
    if (found > HD_MAX_DEVICES_PER_BACKEND)
        return hd_fail(HD_ERROR_UNSUPPORTED, "there are %d GPUs and the limit is %d; set CUDA_VISIBLE_DEVICES", found,
                       HD_MAX_DEVICES_PER_BACKEND);
    for (int ordinal = 0; ordinal < found; ordinal++) TRY(describe_device(ordinal, &devices[ordinal]));
    *count = (unsigned)found;
    return HD_OK;
}

// Each PTX version, times ten, and the first CUDA release that reads it.
static const struct {
    unsigned ptx;
    int cuda;
} ptx_releases[] = {{60, 9000},  {61, 9010},  {62, 9020},  {63, 10000}, {64, 10010}, {65, 10020}, {70, 11000},
                    {71, 11010}, {72, 11020}, {73, 11030}, {74, 11040}, {75, 11050}, {76, 11060}, {77, 11070},
                    {78, 11080}, {80, 12000}, {81, 12010}, {82, 12020}, {83, 12030}, {84, 12040}, {85, 12050},
                    {86, 12070}, {87, 12080}, {88, 12090}, {90, 13000}};

static hd_status admit_image(const hd_image *image) {
    if (image->format != HD_FORMAT_PTX) return HD_OK;
    unsigned readable = 0;
    int needed = 0;
    for (size_t i = 0; i < sizeof ptx_releases / sizeof *ptx_releases; i++) {
        if (ptx_releases[i].cuda <= hd_cuda.version) readable = ptx_releases[i].ptx;
        if (ptx_releases[i].ptx <= image->isa_version) needed = ptx_releases[i].cuda;
    }
    if (needed <= hd_cuda.version) return HD_OK;
    return hd_fail(HD_ERROR_NO_IMAGE,
                   "its %s image is PTX %u.%u, which needs a driver for CUDA %d.%d, but this driver is for CUDA %d.%d "
                   "and reads PTX up to %u.%u; update the driver, or add an older architecture to --target-cuda",
                   image->architecture->name, image->isa_version / 10, image->isa_version % 10, needed / 1000,
                   needed % 1000 / 10, hd_cuda.version / 1000, hd_cuda.version % 1000 / 10, readable / 10,
                   readable % 10);
}

static hd_status load(hd_device *device, const char *code, void **program) {
    char log[1024] = "";
    int options[] = {HD_CU_JIT_ERROR_LOG_BUFFER, HD_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log}; // NOLINT(performance-no-int-to-ptr): as the driver wants it
    void *module = NULL;
    hd_status status = CALL(device, cuModuleLoadDataEx, &module, code, 2, options, values);
    if (status == HD_OK) *program = module;
    return status != HD_OK && *log ? hd_extend_error(status, "\nThe driver's log:\n%.*s", (int)sizeof log, log)
                                   : status;
}

static hd_status find_entry(hd_device *device, void *program, const char *symbol, void **handle) {
    return CALL(device, cuModuleGetFunction, handle, program, symbol);
}

static void unload(hd_device *device, void *program) {
    (void)RESULT_OF(device, cuCtxSynchronize());
    (void)RESULT_OF(device, cuModuleUnload(program));
}

// Where memory cannot migrate, pinned memory keeps the promise that both sides may touch it.
static hd_space real_space(const hd_device *device, hd_space space) {
    return space == HD_SHARED && !gpus[device->ordinal].migrates ? HD_HOST : space;
}

static hd_status add_free_memory(hd_status status, size_t free_bytes, size_t total_bytes) {
    return hd_extend_error(status, " (%zu MiB of the GPU's %zu MiB are free)", free_bytes >> 20, total_bytes >> 20);
}

// The driver would grant more than the GPU has, and then thrash.
static hd_status allocate_managed(hd_device *device, size_t bytes, void **memory) {
    size_t free_bytes = 0, total_bytes = 0;
    TRY(CALL(device, cuMemGetInfo, &free_bytes, &total_bytes));
    if (bytes > free_bytes)
        return add_free_memory(hd_fail(HD_ERROR_MEMORY, "it would not fit on the GPU; ask for less, or use HD_HOST"),
                               free_bytes, total_bytes);
    return CALL(device, cuMemAllocManaged, memory, bytes, HD_CU_MEM_ATTACH_GLOBAL);
}

static hd_status allocate(hd_device *device, hd_space space, size_t bytes, void **memory) {
    space = real_space(device, space);
    if (space == HD_SHARED) return allocate_managed(device, bytes, memory);
    if (space == HD_HOST)
        return CALL(device, cuMemHostAlloc, memory, bytes, HD_CU_MEMHOSTALLOC_PORTABLE | HD_CU_MEMHOSTALLOC_DEVICEMAP);

    hd_status status = CALL(device, cuMemAlloc, memory, bytes);
    size_t free_bytes = 0, total_bytes = 0;
    if (status == HD_ERROR_MEMORY && RESULT_OF(device, cuMemGetInfo(&free_bytes, &total_bytes)) == HD_CU_SUCCESS)
        add_free_memory(status, free_bytes, total_bytes);
    return status;
}

static void release(hd_device *device, hd_space space, void *memory, size_t bytes) {
    (void)bytes;
    if (real_space(device, space) == HD_HOST)
        (void)RESULT_OF(device, cuMemFreeHost(memory));
    else
        (void)RESULT_OF(device, cuMemFree(memory));
}

static hd_status pin(hd_device *device, void *memory, size_t bytes) {
    if (!hd_cuda.cuMemHostRegister || !hd_cuda.cuMemHostUnregister) return hd_cuda_fail_missing("cuMemHostRegister");
    if (!gpus[device->ordinal].maps_in_place)
        return hd_fail(HD_ERROR_UNSUPPORTED, "this GPU cannot reach host memory at its own address; use hd_alloc");
    return CALL(device, cuMemHostRegister, memory, bytes,
                HD_CU_MEMHOSTREGISTER_PORTABLE | HD_CU_MEMHOSTREGISTER_DEVICEMAP);
}

static hd_status unpin(hd_device *device, void *memory) { return CALL(device, cuMemHostUnregister, memory); }

// Needs no context. For memory that it does not know, the driver gives zeros.
static hd_space locate(const void *pointer, unsigned *ordinal) {
    unsigned type = 0, is_managed = 0;
    int attributes[] = {HD_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, HD_CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        HD_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *values[] = {&type, &is_managed, ordinal};
    if (hd_cuda.cuPointerGetAttributes(3, attributes, values, pointer) != HD_CU_SUCCESS) return HD_PLAIN;
    if (is_managed) return HD_SHARED;
    if (type == HD_CU_MEMORYTYPE_DEVICE) return HD_DEVICE;
    return type == HD_CU_MEMORYTYPE_HOST ? HD_HOST : HD_PLAIN;
}

static hd_status copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes) {
    return CALL(device, cuMemcpyAsync, to, from, bytes, stream);
}

static hd_status launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    static const unsigned most_groups[3] = {INT32_MAX, 65535, 65535};
    hd_grid_plan plan = hd_plan_grid(device, function->traits, block->size, most_groups);
    void *parameters[] = {block};
    block->origin[0] = block->origin[1] = block->origin[2] = 0;
    do {
        unsigned groups[3];
        hd_grid_measure(&plan, block, groups);
        TRY(CALL(device, cuLaunchKernel, function->entries[plan.entry].handle, groups[0], groups[1], groups[2],
                 plan.group[0], plan.group[1], plan.group[2], 0, stream, parameters, NULL));
    } while (hd_grid_advance(&plan, block));
    return HD_OK;
}

// Such a stream follows the default stream's work, as a caller of cudaMemcpy or cudaMemset expects.
static hd_status stream_create(hd_device *device, void **stream) {
    return CALL(device, cuStreamCreate, stream, HD_CU_STREAM_DEFAULT);
}

static hd_status stream_check_foreign(hd_device *device, void *stream) {
    if (!hd_cuda.cuStreamGetCtx) return hd_cuda_fail_missing("cuStreamGetCtx");
    void *context = NULL;
    TRY(CALL(device, cuStreamGetCtx, stream, &context));
    if (context == gpus[device->ordinal].context) return HD_OK;
    return hd_fail(HD_ERROR_ARGUMENT, "the stream belongs to another GPU, or to a context that is not the primary one; "
                                      "name its GPU in the selector, such as \"cuda:1\"");
}

static hd_native stream_describe(hd_device *device, void *stream) {
    return (hd_native){stream, gpus[device->ordinal].context, (int)device->ordinal};
}

// A program's last destructors may run after the driver has shut down, with nothing left to wait for.
static hd_status stream_wait(hd_device *device, void *stream) {
    int result = RESULT_OF(device, cuStreamSynchronize(stream));
    return result == HD_CU_ERROR_DEINITIALIZED ? HD_OK : hd_cuda_check(result, "cuStreamSynchronize");
}

static hd_status stream_wait_event(hd_device *device, void *stream, void *event) {
    return CALL(device, cuStreamWaitEvent, stream, event, 0);
}

static void stream_destroy(hd_device *device, void *stream) { (void)RESULT_OF(device, cuStreamDestroy(stream)); }

static hd_status event_create(hd_device *device, bool timed, void **event) {
    return CALL(device, cuEventCreate, event, timed ? HD_CU_EVENT_DEFAULT : HD_CU_EVENT_DISABLE_TIMING);
}

static hd_status event_record(hd_device *device, void *event, void *stream) {
    return CALL(device, cuEventRecord, event, stream);
}

static bool event_is_pending(hd_device *device, void *event) {
    return RESULT_OF(device, cuEventQuery(event)) != HD_CU_SUCCESS;
}

static hd_status event_wait(hd_device *device, void *event) { return CALL(device, cuEventSynchronize, event); }

static hd_status event_elapsed(hd_device *device, void *start, void *end, double *seconds) {
    if (!hd_cuda.cuEventElapsedTime) return hd_cuda_fail_missing("cuEventElapsedTime");
    float milliseconds = 0;
    TRY(CALL(device, cuEventElapsedTime, &milliseconds, start, end));
    *seconds = milliseconds * 1e-3;
    return HD_OK;
}

static void event_destroy(hd_device *device, void *event) { (void)RESULT_OF(device, cuEventDestroy(event)); }

const hd_backend hd_cuda_backend = {
    .family = HD_FAMILY_CUDA,
    .is_gpu = true,
    .discover = discover,
    .admit_image = admit_image,
    .load = load,
    .find_entry = find_entry,
    .unload = unload,
    .allocate = allocate,
    .release = release,
    .pin = pin,
    .unpin = unpin,
    .locate = locate,
    .copy = copy,
    .launch = launch,
    .stream_create = stream_create,
    .stream_check_foreign = stream_check_foreign,
    .stream_describe = stream_describe,
    .stream_wait = stream_wait,
    .stream_wait_event = stream_wait_event,
    .stream_destroy = stream_destroy,
    .event_create = event_create,
    .event_record = event_record,
    .event_is_pending = event_is_pending,
    .event_wait = event_wait,
    .event_elapsed = event_elapsed,
    .event_destroy = event_destroy,
};
