// The CUDA back end. It works in each device's primary context, which the CUDA runtime and its libraries share.
#include "runtime/backends/cuda/driver.h"
#include "runtime/backends/twin/twin.h"

#include <dlfcn.h>
#include <stdio.h>

static hd_cuda_driver cuda;
static hd_vendor nvidia;

#define CALL(function, ...) hd_twin_check(&nvidia, cuda.function(__VA_ARGS__), #function)

#define CONTEXT_LOST ". The process cannot use this GPU again until it restarts"

static const hd_known_failure failures[] = {
    {HD_CU_ERROR_OUT_OF_MEMORY, HD_ERROR_MEMORY, "free some memory, or ask for less"},
    {HD_CU_ERROR_NOT_INITIALIZED, HD_ERROR_DRIVER, "this happens in a child whose parent used CUDA before fork()"},
    {HD_CU_ERROR_STUB_LIBRARY, HD_ERROR_NO_DEVICE, "take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
    {HD_CU_ERROR_DEVICE_UNAVAILABLE, HD_ERROR_DRIVER, "another process holds the GPU; select another device"},
    {HD_CU_ERROR_NO_DEVICE, HD_ERROR_NO_DEVICE, "if there is an NVIDIA GPU, check CUDA_VISIBLE_DEVICES"},
    {HD_CU_ERROR_SYSTEM_DRIVER_MISMATCH, HD_ERROR_DRIVER, "the driver was updated; restart the machine"},
    {HD_CU_ERROR_INVALID_IMAGE, HD_ERROR_NO_IMAGE, "update the driver, or build with an older ptxas"},
    {HD_CU_ERROR_NO_BINARY_FOR_GPU, HD_ERROR_NO_IMAGE, "build for this GPU's own architecture"},
    {HD_CU_ERROR_UNSUPPORTED_PTX_VERSION, HD_ERROR_NO_IMAGE, "update the driver, or build for an older architecture"},
    {HD_CU_ERROR_JIT_COMPILER_NOT_FOUND, HD_ERROR_NO_IMAGE,
     "install the driver's libnvidia-ptxjitcompiler, or build for this GPU with ptxas on the PATH"},
    {HD_CU_ERROR_JIT_COMPILATION_DISABLED, HD_ERROR_NO_IMAGE,
     "unset CUDA_DISABLE_PTX_JIT, or build for this GPU with ptxas on the PATH"},
    {HD_CU_ERROR_ILLEGAL_ADDRESS, HD_ERROR_KERNEL,
     "a kernel went out of bounds, or used memory from malloc or the stack; check its indices, and give it memory "
     "from hd_alloc" CONTEXT_LOST},
    {HD_CU_ERROR_MISALIGNED_ADDRESS, HD_ERROR_KERNEL,
     "a kernel used a pointer that is not aligned for its type; read such data with memcpy" CONTEXT_LOST},
    {HD_CU_ERROR_LAUNCH_TIMEOUT, HD_ERROR_KERNEL,
     "a kernel ran too long for a GPU that drives a display; split the launch" CONTEXT_LOST},
    {HD_CU_ERROR_HARDWARE_STACK_ERROR, HD_ERROR_KERNEL, "a kernel overran a local array or its stack" CONTEXT_LOST},
    {HD_CU_ERROR_ILLEGAL_INSTRUCTION, HD_ERROR_KERNEL, "a kernel trapped; run it under compute-sanitizer" CONTEXT_LOST},
    {HD_CU_ERROR_INVALID_ADDRESS_SPACE, HD_ERROR_KERNEL,
     "a kernel used an atomic on its own local variable; use a plain access there" CONTEXT_LOST},
    {HD_CU_ERROR_INVALID_PC, HD_ERROR_KERNEL, "a kernel ran astray; run it under compute-sanitizer" CONTEXT_LOST},
    {HD_CU_ERROR_LAUNCH_FAILED, HD_ERROR_KERNEL, "a kernel faulted; run it under compute-sanitizer" CONTEXT_LOST},
    {HD_CU_SUCCESS, HD_ERROR_DRIVER, "check the arguments, and the GPU's state with nvidia-smi"},
};

static const char *describe(int (*query)(int, const char **), int result) {
    const char *text = NULL;
    return query && query(result, &text) == HD_CU_SUCCESS ? text : NULL;
}

static const char *error_name(int result) { return describe(cuda.cuGetErrorName, result); }
static const char *error_text(int result) { return describe(cuda.cuGetErrorString, result); }

// The context is made on first use, since that takes a third of a second, and is kept until the process ends.
static int enter(hd_gpu *gpu) {
    void *context = gpu->context;
    if (!context) {
        int result = cuda.cuDevicePrimaryCtxRetain(&context, gpu->handle);
        if (result != HD_CU_SUCCESS) return result;
        gpu->context = context;
    }
    return cuda.cuCtxPushCurrent(context);
}

static void leave(bool has_failed) {
    (void)has_failed;
    void *context;
    cuda.cuCtxPopCurrent(&context);
}

static hd_status describe_architecture(hd_device *device) {
    int major, minor, on_request, cache_bytes;
    TRY(hd_twin_get_attribute(device, HD_CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &cache_bytes));
    device->cache_bytes = (size_t)cache_bytes;
    TRY(hd_twin_get_attribute(device, HD_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &on_request));
    if ((size_t)on_request > device->info.local_memory_bytes) device->info.local_memory_bytes = (size_t)on_request;
    TRY(hd_twin_get_attribute(device, HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major));
    TRY(hd_twin_get_attribute(device, HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor));
    device->level = (unsigned)(10 * major + minor);
    snprintf(device->architecture, sizeof device->architecture, "sm_%u", device->level);
    return HD_OK;
}

static hd_status load(const char *code, size_t bytes, hd_twin_program *out) {
    (void)bytes;
    char log[1024] = "";
    int options[] = {HD_CU_JIT_ERROR_LOG_BUFFER, HD_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log}; // NOLINT(performance-no-int-to-ptr): as the driver wants it
    hd_status status = CALL(cuModuleLoadDataEx, &out->module, code, 2, options, values);
    return status != HD_OK && *log ? hd_extend_error(status, "\nThe driver's log:\n%.*s", (int)sizeof log, log)
                                   : status;
}

static int enable_peer(const hd_gpu *peer) {
    return cuda.cuCtxEnablePeerAccess ? cuda.cuCtxEnablePeerAccess(peer->context, 0) : HD_CU_SUCCESS;
}

static hd_status copy(void *to, const void *from, size_t bytes, void *stream) {
    return CALL(cuMemcpyAsync, to, from, bytes, stream);
}

static hd_status owns_stream(const hd_gpu *gpu, void *stream, bool *owns) {
    if (!cuda.cuStreamGetCtx) return hd_twin_fail_missing(&nvidia, "cuStreamGetCtx");
    void *context = NULL;
    TRY(CALL(cuStreamGetCtx, stream, &context));
    *owns = context == gpu->context;
    return HD_OK;
}

static hd_status allow_local_memory(void *function, unsigned bytes) {
    if (!cuda.cuFuncSetAttribute) return hd_twin_fail_missing(&nvidia, "cuFuncSetAttribute");
    return CALL(cuFuncSetAttribute, function, HD_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)bytes);
}

static bool has_graph_nodes(void) { return cuda.cuGraphAddKernelNode && cuda.cuGraphAddMemcpyNode; }

static hd_status add_launch_node(const hd_twin_graph *graph, const hd_twin_grid *grid, void **node) {
    hd_cuda_launch_node launch = {*grid, NULL};
    return CALL(cuGraphAddKernelNode, node, graph->nodes, hd_twin_after(graph), graph->last_node != NULL, &launch);
}

static hd_status add_copy_node(const hd_gpu *gpu, const hd_twin_graph *graph, void *to, const void *from, size_t bytes,
                               void **node) {
    hd_cuda_copy_node row = {{.memory_type = HD_CU_MEMORYTYPE_UNIFIED, .address = from},
                             {.memory_type = HD_CU_MEMORYTYPE_UNIFIED, .address = to},
                             bytes,
                             1,
                             1};
    return CALL(cuGraphAddMemcpyNode, node, graph->nodes, hd_twin_after(graph), graph->last_node != NULL, &row,
                gpu->context);
}

#define TWIN_SYMBOL(slot, name, suffix, hip, is_required, parameters) \
    {#name suffix, offsetof(hd_twin_driver, slot), is_required},
#define OWN_SYMBOL(name, suffix, is_required, parameters) {#name suffix, offsetof(hd_cuda_driver, name), is_required},
static const hd_symbol twin_symbols[] = {HD_TWIN_FUNCTIONS(TWIN_SYMBOL)};
static const hd_symbol own_symbols[] = {HD_CUDA_FUNCTIONS(OWN_SYMBOL)};

static hd_vendor nvidia = {
    .name = "NVIDIA",
    .driver = "the NVIDIA driver",
    .hiding_variable = "CUDA_VISIBLE_DEVICES",
    .attributes = {HD_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, HD_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                   HD_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
                   HD_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
    .trace_calls = hd_cuda_trace_calls,
    HD_VENDOR_SLOTS,
    .allow_local_memory = allow_local_memory,
};

static hd_status discover(hd_device_list *list) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return hd_fail(HD_ERROR_NO_DEVICE,
                       "NVIDIA's driver is missing (%s); to use an NVIDIA GPU, install it or add its folder to "
                       "LD_LIBRARY_PATH",
                       dlerror());
    return hd_twin_discover(&nvidia, library, own_symbols, sizeof own_symbols / sizeof *own_symbols, &cuda, list);
}

// Each PTX version, times ten, and the first CUDA release that reads it.
static const struct {
    unsigned ptx;
    int cuda;
} ptx_releases[] = {{60, 9000},  {61, 9010},  {62, 9020},  {63, 10000}, {64, 10010}, {65, 10020}, {70, 11000},
                    {71, 11010}, {72, 11020}, {73, 11030}, {74, 11040}, {75, 11050}, {76, 11060}, {77, 11070},
                    {78, 11080}, {80, 12000}, {81, 12010}, {82, 12020}, {83, 12030}, {84, 12040}, {85, 12050},
                    {86, 12070}, {87, 12080}, {88, 12090}, {90, 13000}};

static hd_status admit_image(const hd_device *device, const hd_image *image) {
    (void)device;
    if (image->format != HD_FORMAT_PTX) return HD_OK;
    unsigned readable = 0;
    int needed = 0;
    for (size_t i = 0; i < sizeof ptx_releases / sizeof *ptx_releases; i++) {
        if (ptx_releases[i].cuda <= nvidia.version) readable = ptx_releases[i].ptx;
        if (ptx_releases[i].ptx <= image->isa_version) needed = ptx_releases[i].cuda;
    }
    if (needed <= nvidia.version) return HD_OK;
    return hd_fail(HD_ERROR_NO_IMAGE,
                   "its %s image is PTX %u.%u, which needs a driver for CUDA %d.%d, but this driver is for CUDA %d.%d "
                   "and reads PTX up to %u.%u; update the driver, or add an older architecture to --target-cuda",
                   image->target.architecture->name, image->isa_version / 10, image->isa_version % 10, needed / 1000,
                   needed % 1000 / 10, nvidia.version / 1000, nvidia.version % 1000 / 10, readable / 10, readable % 10);
}

// Needs no context. For memory that it does not know, the driver gives zeros.
static hd_space locate(const void *pointer, unsigned *ordinal) {
    unsigned type = 0, is_managed = 0;
    int attributes[] = {HD_CU_POINTER_ATTRIBUTE_MEMORY_TYPE, HD_CU_POINTER_ATTRIBUTE_IS_MANAGED,
                        HD_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *values[] = {&type, &is_managed, ordinal};
    if (cuda.cuPointerGetAttributes(3, attributes, values, pointer) != HD_CU_SUCCESS) return HD_PLAIN;
    if (is_managed) return HD_SHARED;
    if (type == HD_CU_MEMORYTYPE_DEVICE) return HD_DEVICE;
    return type == HD_CU_MEMORYTYPE_HOST ? HD_HOST : HD_PLAIN;
}

const hd_backend hd_cuda_backend = {
    .family = HD_FAMILY_CUDA,
    .discover = discover,
    .admit_image = admit_image,
    .locate = locate,
    HD_TWIN_BACKEND_SLOTS,
};
