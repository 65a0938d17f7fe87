// The stand-in's GPUs, contexts, errors and pointers.
#include "stand_in.h"

#include <string.h>

static int levels[MOST_GPUS];
static _Thread_local int *contexts[4], depth; // a context is the address of its GPU's level

const bool hides_device_memory = false;

int read_gpus(void) {
    int count = 0;
    for (char *list = (char *)setting("STAND_IN_GPUS", "90"); *list && count < MOST_GPUS; list += *list == ',')
        levels[count++] = (int)strtol(list, &list, 10);
    return count;
}

int current_gpu(void) { return depth ? (int)(contexts[depth - 1] - levels) : NO_GPU; }

bool migrates_memory(int gpu) { return levels[gpu] >= 60; }

int level_of(int gpu) { return levels[gpu]; }

int most_shared_bytes(int gpu) { return levels[gpu] >= 70 ? MOST_SHARED_BYTES : USUAL_SHARED_BYTES; }

int driver_version(void) { return (int)strtol(setting("STAND_IN_VERSION", "13000"), NULL, 10); }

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
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK) *value = MOST_BLOCK_THREADS;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) *value = USUAL_SHARED_BYTES;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) *value = most_shared_bytes(device);
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = levels[device] / 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = levels[device] % 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) *value = migrates_memory(device);
    return 0;
}

int cuCtxEnablePeerAccess(void *peer, unsigned flags) {
    ENTER_GPU();
    if (flags || !peer || (int *)peer - levels == current_gpu()) abort();
    LOG("GPU %d reaches %td\n", current_gpu(), (int *)peer - levels);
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

int cuGraphAddMemcpyNode(void **node, void *graph, void *const *after, size_t count, const hd_cuda_copy_node *copy,
                         void *context) {
    ENTER_GPU();
    if (copy->from.memory_type != HD_CU_MEMORYTYPE_UNIFIED || copy->to.memory_type != HD_CU_MEMORYTYPE_UNIFIED ||
        copy->rows != 1 || copy->layers != 1 || (int *)context - levels != current_gpu())
        return INVALID_VALUE;
    return add_copy_node(node, graph, after, count, (void *)copy->to.address, copy->from.address, copy->row_bytes);
}

int cuStreamGetCtx(void *stream, void **context) {
    ENTER_GPU();
    *context = &levels[gpu_of_stream(stream)];
    return 0;
}
