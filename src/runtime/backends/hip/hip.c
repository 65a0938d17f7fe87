// The HIP back end, for AMD's GPUs.
#include "runtime/backends/hip/driver.h"
#include "runtime/backends/twin/twin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static hd_hip_driver hip;
static hd_vendor amd;

#define CALL(function, ...) hd_twin_check(&amd, hip.function(__VA_ARGS__), #function)

#define NO_GPU "if there is an AMD GPU, check HIP_VISIBLE_DEVICES, and that this user may open /dev/kfd"
#define UNFIT_IMAGE "update ROCm, or build for this GPU's own architecture"

static const hd_known_failure failures[] = {
    {HD_TWIN_OUT_OF_MEMORY, HD_ERROR_MEMORY, "free some memory, or ask for less"},
    {HD_TWIN_NO_DEVICE, HD_ERROR_NO_DEVICE, NO_GPU},
    {HD_HIP_INVALID_DEVICE, HD_ERROR_NO_DEVICE, NO_GPU},
    {HD_HIP_INSUFFICIENT_DRIVER, HD_ERROR_DRIVER, "update the amdgpu kernel driver"},
    {HD_HIP_INVALID_IMAGE, HD_ERROR_NO_IMAGE, UNFIT_IMAGE},
    {HD_HIP_NO_BINARY_FOR_GPU, HD_ERROR_NO_IMAGE, UNFIT_IMAGE},
    {HD_HIP_INVALID_KERNEL_FILE, HD_ERROR_NO_IMAGE, UNFIT_IMAGE},
    {HD_HIP_SHARED_OBJECT_INIT_FAILED, HD_ERROR_NO_IMAGE, UNFIT_IMAGE},
    {HD_HIP_ILLEGAL_ADDRESS, HD_ERROR_KERNEL,
     "a kernel went out of bounds, or used memory from malloc or the stack; check its indices, and give it memory "
     "from hd_alloc"},
    {HD_HIP_LAUNCH_FAILURE, HD_ERROR_KERNEL, "a kernel faulted; run it with AMD_LOG_LEVEL=1, or under rocgdb"},
    {HD_TWIN_SUCCESS, HD_ERROR_DRIVER, "check the arguments, and the GPU's state with rocm-smi"},
};

static const char *error_name(int result) { return hip.hipGetErrorName ? hip.hipGetErrorName(result) : NULL; }
static const char *error_text(int result) { return hip.hipGetErrorString ? hip.hipGetErrorString(result) : NULL; }

enum { UNCHANGED = -1 };
static _Thread_local int callers_device;

static int enter(hd_gpu *gpu) {
    int result = hip.hipGetDevice(&callers_device);
    if (result != HD_TWIN_SUCCESS) return result;
    if (callers_device != gpu->handle) return hip.hipSetDevice(gpu->handle);
    callers_device = UNCHANGED;
    return HD_TWIN_SUCCESS;
}

// HIP keeps a thread's last failure, "not ready" included, and the program would take ours for its own.
static void leave(bool has_failed) {
    if (has_failed) hip.hipGetLastError();
    if (callers_device != UNCHANGED) hip.hipSetDevice(callers_device);
}

// Such as "gfx90a:sramecc+:xnack-". With a suffix that is new to us, the modes stay unknown, and only code for any
// fits.
static hd_status describe_architecture(hd_device *device) {
    int handle = ((const hd_gpu *)device->state)->handle;
    hd_hip_properties current = {0};
    hd_hip_old_properties old = {0};
    TRY(hip.hipGetDevicePropertiesR0600 ? CALL(hipGetDevicePropertiesR0600, &current, handle)
                                        : CALL(hipGetDeviceProperties, &old, handle));
    snprintf(device->architecture, sizeof device->architecture, "%.*s", (int)sizeof device->architecture - 1,
             hip.hipGetDevicePropertiesR0600 ? current.architecture : old.architecture);
    if (strncmp(device->architecture, "gfx", 3) != 0) return HD_OK;
    char *suffixes;
    device->level = (unsigned)strtoul(device->architecture + 3, &suffixes, 16);
    if (!hd_modes_parse(suffixes, &device->modes)) device->modes = (hd_modes){0};
    return HD_OK;
}

// HIP does not copy the image.
static hd_status load(const char *code, size_t bytes, hd_twin_program *out) {
    out->code = malloc(bytes);
    if (!out->code) return hd_fail_no_memory();
    return CALL(hipModuleLoadData, &out->module, memcpy(out->code, code, bytes));
}

static int enable_peer(const hd_gpu *peer) {
    return hip.hipDeviceEnablePeerAccess ? hip.hipDeviceEnablePeerAccess(peer->handle, 0) : HD_TWIN_SUCCESS;
}

static hd_status copy(void *to, const void *from, size_t bytes, void *stream) {
    return CALL(hipMemcpyAsync, to, from, bytes, HD_HIP_COPY_BY_ADDRESS, stream);
}

static hd_status owns_stream(const hd_gpu *gpu, void *stream, bool *owns) {
    if (!hip.hipGetStreamDeviceId) return hd_twin_fail_missing(&amd, "hipGetStreamDeviceId");
    *owns = hip.hipGetStreamDeviceId(stream) == gpu->handle;
    return HD_OK;
}

// ROCm 5 is not trusted to take a module's function for a node's.
static bool has_graph_nodes(void) {
    return amd.version >= HD_HIP_VERSION(6, 0) && hip.hipGraphAddKernelNode && hip.hipGraphAddMemcpyNode1D;
}

static hd_status add_launch_node(const hd_twin_graph *graph, const hd_twin_grid *grid, void **node) {
    hd_hip_launch_node launch = {
        .function = grid->function, .parameters = grid->parameters, .local_bytes = grid->local_bytes};
    memcpy(launch.groups, grid->groups, sizeof launch.groups);
    memcpy(launch.group, grid->group, sizeof launch.group);
    return CALL(hipGraphAddKernelNode, node, graph->nodes, hd_twin_after(graph), graph->last_node != NULL, &launch);
}

static hd_status add_copy_node(const hd_gpu *gpu, const hd_twin_graph *graph, void *to, const void *from, size_t bytes,
                               void **node) {
    (void)gpu;
    return CALL(hipGraphAddMemcpyNode1D, node, graph->nodes, hd_twin_after(graph), graph->last_node != NULL, to, from,
                bytes, HD_HIP_COPY_BY_ADDRESS);
}

#define TWIN_SYMBOL(slot, cuda, suffix, name, is_required, parameters) \
    {#name, offsetof(hd_twin_driver, slot), is_required},
#define OWN_SYMBOL(name, is_required, result, parameters) {#name, offsetof(hd_hip_driver, name), is_required},
static const hd_symbol twin_symbols[] = {HD_TWIN_FUNCTIONS(TWIN_SYMBOL)};
static const hd_symbol own_symbols[] = {HD_HIP_FUNCTIONS(OWN_SYMBOL)};

static hd_vendor amd = {
    .name = "AMD",
    .driver = "ROCm's HIP library",
    .hiding_variable = "HIP_VISIBLE_DEVICES",
    .attributes = {HD_HIP_ATTRIBUTE_COMPUTE_UNITS, HD_HIP_ATTRIBUTE_GROUP_SIZE, HD_HIP_ATTRIBUTE_LOCAL_MEMORY,
                   HD_HIP_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
    .trace_calls = hd_hip_trace_calls,
    HD_VENDOR_SLOTS,
};

// What the loader said of the first library that is there and does not load.
static char load_error[256];

static void note_load_error(const char *path) {
    const char *error = dlerror();
    bool is_absent = !error || (strncmp(error, path, strlen(path)) == 0 && strstr(error, strerror(ENOENT)));
    if (!is_absent && !*load_error) snprintf(load_error, sizeof load_error, "%s", error);
}

static void *open_in(const char *root, int flags) {
    void *library = NULL;
    for (int major = 7; major >= 5 && !library; major--) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%slibamdhip64.so.%d", root, *root ? "/lib/" : "", major);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL | flags);
        if (!library) note_load_error(path);
    }
    return library;
}

// A release that the program has loaded comes first: two in one process would not share memory or streams.
static hd_status discover(hd_device_list *list) {
    const char *root = getenv("ROCM_PATH");
    void *library = open_in("", RTLD_NOLOAD);
    if (!library) library = open_in("", 0);
    if (!library && root) library = open_in(root, 0);
    if (!library) library = open_in("/opt/rocm", 0);
    if (!library && *load_error)
        return hd_fail(HD_ERROR_NO_DEVICE, "AMD's HIP library does not load (%s); repair the installation of ROCm",
                       load_error);
    if (!library)
        return hd_fail(HD_ERROR_NO_DEVICE, "AMD's libamdhip64.so (version 5 to 7) is missing; to use an AMD GPU, "
                                           "install ROCm, or set ROCM_PATH to its folder");
    return hd_twin_discover(&amd, library, own_symbols, sizeof own_symbols / sizeof *own_symbols, &hip, list);
}

// ROCm 6.3 reads code objects of version 6, but its HIP does not know the generic architectures.
static hd_status admit_image(const hd_device *device, const hd_image *image) {
    (void)device;
    bool is_generic = image->isa_version >= 60;
    int major = is_generic ? 6 : 5, minor = is_generic ? 4 : 3;
    if (amd.version >= HD_HIP_VERSION(major, minor)) return HD_OK;
    return hd_fail(HD_ERROR_NO_IMAGE,
                   "its %s image is a code object of version %u, which needs ROCm %d.%d, but this is ROCm %d.%d; "
                   "update ROCm%s",
                   image->target.architecture->name, image->isa_version / 10, major, minor,
                   amd.version / HD_HIP_VERSION(1, 0), amd.version / HD_HIP_VERSION(0, 1) % 100,
                   is_generic ? ", or add this GPU's own architecture to --target-hip" : "");
}

// For memory that it does not know, HIP fails or gives no address. The failure must not linger for its other callers.
static hd_space locate(const void *pointer, unsigned *ordinal) {
    hd_hip_pointer_attributes found = {0};
    if (hip.hipPointerGetAttributes(&found, pointer) != HD_TWIN_SUCCESS) {
        hip.hipGetLastError();
        return HD_PLAIN;
    }
    // Kernels may see registered memory at another address only.
    if (!found.device_address || found.device_address != pointer) return HD_PLAIN;
    *ordinal = (unsigned)found.device;
    if (found.is_managed) return HD_SHARED;
    int host_type = amd.version < HD_HIP_VERSION(6, 0) ? HD_HIP_OLD_HOST_MEMORY : HD_HIP_HOST_MEMORY;
    return found.type == host_type ? HD_HOST : HD_DEVICE;
}

const hd_backend hd_hip_backend = {
    .family = HD_FAMILY_HIP,
    .discover = discover,
    .admit_image = admit_image,
    .locate = locate,
    HD_TWIN_BACKEND_SLOTS,
};
