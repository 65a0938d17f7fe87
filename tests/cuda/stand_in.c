// A stand-in for libcuda.so.1, for tests on machines without a GPU. See also ../stand_in/stand_in.h.
//
// It cannot read PTX. It runs a kernel only if the library in STAND_IN_KERNELS has a host build of that entry point.
//
// STAND_IN_GPUS     compute capabilities, such as "90,80" (default "90")
// STAND_IN_VERSION  the driver's version (default 13000)
#include "../stand_in/stand_in.h"

#include "image/abi.h"
#include "runtime/backends/cuda/driver.h"

#include <dlfcn.h>
#include <fenv.h>
#include <string.h>

typedef struct {
    void (*kernel)(const void *block);
    unsigned groups[3], group[3];
    hd_launch_block block;
} kernel_launch;

static int levels[MOST_GPUS];
static _Thread_local int *contexts[4], depth; // a context is the address of its GPU's level

EXPORTED unsigned stand_in_indices[3][3]; // tid, ctaid, ntid: what the host builds of kernels read
#define DECLARE(name, suffix, is_required, parameters) EXPORTED int name parameters __asm__(#name suffix);
HD_CUDA_FUNCTIONS(DECLARE)

const bool hides_device_memory = false;

int read_gpus(void) {
    int count = 0;
    for (char *list = (char *)setting("STAND_IN_GPUS", "90"); *list && count < MOST_GPUS; list += *list == ',')
        levels[count++] = (int)strtol(list, &list, 10);
    return count;
}

int current_gpu(void) { return depth ? (int)(contexts[depth - 1] - levels) : NO_GPU; }

bool migrates_memory(int gpu) { return levels[gpu] >= 60; }

static int driver_version(void) { return (int)strtol(setting("STAND_IN_VERSION", "13000"), NULL, 10); }

int cuGetErrorName(int result, const char **name) {
#define NAME(known, value) \
    if (result == (value)) *name = "CUDA_" #known;
    HD_CUDA_RESULTS(NAME)
    return *name ? 0 : INVALID_VALUE;
}

int cuGetErrorString(int result, const char **text) {
    *text = result ? "a stand-in's failure" : "no error";
    return 0;
}

int twin_get_version(int *version) { ANSWER(version, driver_version()); }
int cuDevicePrimaryCtxRetain(void **context, int device) { ANSWER(context, &levels[device]); }

int twin_get_attribute(int *value, int attribute, int device) {
    ENTER();
    *value = 1;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) *value = 1024;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) *value = 48 << 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = levels[device] / 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = levels[device] % 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) *value = migrates_memory(device);
    return 0;
}

int cuCtxPushCurrent(void *context) {
    ENTER();
    if (depth == 4) abort();
    contexts[depth++] = context;
    return 0;
}

int cuCtxPopCurrent(void **context) {
    if (!depth) return INVALID_CONTEXT;
    *context = contexts[--depth];
    return 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options, void **values) {
    for (unsigned i = 0; i < count; i++)
        if (options[i] == HD_CU_JIT_ERROR_LOG_BUFFER)
            memcpy(values[i], "the stand-in's log", sizeof "the stand-in's log");
    ENTER_GPU();
    bool is_cubin = memcmp(image, "\177ELF", 4) == 0;
    if (is_cubin && driver_version() < 13000) return HD_CU_ERROR_INVALID_IMAGE;
    const char *target = is_cubin ? "" : strstr(image, ".target ") + strlen(".target ");
    if (strtol(target + (is_cubin ? 0 : strlen("sm_")), NULL, 10) > *contexts[depth - 1])
        return HD_CU_ERROR_NO_BINARY_FOR_GPU;
    LOG("load %s%.*s\n", is_cubin ? "cubin" : "ptx ", (int)strcspn(target, "\n"), target);
    *module = malloc(1);
    return 0;
}

static void skip_kernel(const void *block) { (void)block; }

int twin_get_function(void **function, void *module, const char *name) {
    ENTER_GPU();
    const char *path = getenv("STAND_IN_KERNELS");
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library
    *function = path ? dlsym(dlopen(path, RTLD_NOW), name) : (void *)skip_kernel;
    LOG("function %s\n", name);
    return module && *function ? 0 : NOT_FOUND;
}

int twin_unload_module(void *module) {
    ENTER_GPU();
    LOG("unload%s\n", has_queued_work() ? " with work queued" : "");
    free(module);
    return 0;
}

int twin_get_device_address(void **address, void *memory, unsigned flags) {
    ENTER_GPU();
    *address = memory;
    return find_allocation(memory) && !flags ? 0 : INVALID_VALUE;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
int cuPointerGetAttributes(unsigned count, int *attributes, void **values, const void *pointer) {
    ENTER();
    const allocation *found = find_allocation(pointer);
    unsigned type = 0;
    if (found) type = found->kind >= PINNED ? HD_CU_MEMORYTYPE_HOST : HD_CU_MEMORYTYPE_DEVICE;
    for (unsigned i = 0; i < count; i++) {
        unsigned *value = values[i];
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_MEMORY_TYPE) *value = type;
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_IS_MANAGED) *value = found && found->kind == MANAGED;
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) *value = (unsigned)(found ? found->gpu : -2);
    }
    return 0;
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream) {
    ENTER_GPU();
    return enqueue_copy(to, from, bytes, stream);
}

int cuStreamGetCtx(void *stream, void **context) {
    ENTER_GPU();
    *context = &levels[gpu_of_stream(stream)];
    return 0;
}

static int run_kernel(void *data) {
    const kernel_launch *launch = data;
    unsigned *thread = stand_in_indices[0], *group = stand_in_indices[1];
    memcpy(stand_in_indices[2], launch->group, sizeof launch->group);
    fenv_t host_mode;
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);
    for (group[2] = 0; group[2] < launch->groups[2]; group[2]++)
        for (group[1] = 0; group[1] < launch->groups[1]; group[1]++)
            for (group[0] = launch->groups[0]; group[0]-- > 0;) // in no kind order
                for (thread[2] = 0; thread[2] < launch->group[2]; thread[2]++)
                    for (thread[1] = 0; thread[1] < launch->group[1]; thread[1]++)
                        for (thread[0] = 0; thread[0] < launch->group[0]; thread[0]++) launch->kernel(&launch->block);
    fesetenv(&host_mode);
    return 0;
}

int twin_launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x, unsigned group_y,
                unsigned group_z, unsigned shared_bytes, void *stream, void **parameters, void **extra) {
    ENTER_GPU();
    unsigned threads = group_x * group_y * group_z;
    if (!grid_x || !grid_y || !grid_z || grid_x > INT32_MAX || grid_y > 65535 || grid_z > 65535 || !threads ||
        threads > HD_GROUP_THREADS || group_z > 64 || shared_bytes || extra || !is_here(stream))
        return INVALID_VALUE;
    LOG("launch on GPU %d\n", current_gpu());
    kernel_launch *launch = malloc(sizeof *launch);
    *launch = (kernel_launch){(void (*)(const void *))function,
                              {grid_x, grid_y, grid_z},
                              {group_x, group_y, group_z},
                              *(const hd_launch_block *)parameters[0]};
    return enqueue(run_kernel, launch);
}
