// The stand-in's GPUs, errors and pointers.
#include "stand_in.h"

#include <string.h>

enum { INVALID_DEVICE_ID = -2, ALIAS_DISTANCE = 1 << 30 };

static char architectures[MOST_GPUS][64];
static _Thread_local int chosen_gpu;

const bool hides_device_memory = true;

int read_gpus(void) {
    int count = 0;
    const char *list = setting("STAND_IN_AMD_GPUS", "gfx942:sramecc+:xnack-");
    for (; *list && count < MOST_GPUS; list += *list == ',') {
        size_t length = strcspn(list, ",");
        snprintf(architectures[count++], sizeof *architectures, "%.*s", (int)length, list);
        list += length;
    }
    return count;
}

int current_gpu(void) { return chosen_gpu; }

const char *architecture_of(int gpu) { return architectures[gpu]; }

bool migrates_memory(int gpu) { return gpu < gpu_count && !getenv("STAND_IN_NO_HMM"); }

bool has_one_address(const allocation *memory) { return memory->kind != REGISTERED || migrates_memory(memory->gpu); }

int rocm_version(void) {
    char *rest;
    int major = (int)strtol(setting("STAND_IN_ROCM", "6.4"), &rest, 10);
    return HD_HIP_VERSION(major, (int)strtol(rest + 1, NULL, 10)) + 42134;
}

const char *hipGetErrorName(int result) {
#define NAME(ours, hip, value) \
    if (result == (value)) return #hip;
    HD_HIP_RESULTS(NAME)
    if (!result) return "hipSuccess";
    if (result == HD_TWIN_OUT_OF_MEMORY) return "hipErrorOutOfMemory";
    return result == HD_TWIN_NO_DEVICE ? "hipErrorNoDevice" : "hipErrorUnknown";
}

const char *hipGetErrorString(int result) { return result ? "a stand-in's failure" : "no error"; }

// As in ROCm 7, a call that succeeds does not clear it.
int hipGetLastError(void) {
    int result = last_failure;
    last_failure = 0;
    return result;
}

int twin_get_version(int *version) { ANSWER(version, rocm_version()); }
int hipGetDevice(int *ordinal) { ANSWER(ordinal, chosen_gpu); }

int hipDeviceEnablePeerAccess(int peer, unsigned flags) {
    ENTER_GPU();
    if (flags || peer == current_gpu()) abort();
    LOG("GPU %d reaches %d\n", current_gpu(), peer);
    return 0;
}

int hipSetDevice(int ordinal) {
    ENTER();
    if (ordinal < 0 || ordinal >= gpu_count) return refuse(HD_HIP_INVALID_DEVICE);
    chosen_gpu = ordinal;
    return 0;
}

// One compute unit, so that small ranges reach the wide entry points.
int twin_get_attribute(int *value, int attribute, int device) {
    ENTER();
    switch (attribute) {
    case HD_HIP_ATTRIBUTE_COMPUTE_UNITS: *value = 1; return 0;
    case HD_HIP_ATTRIBUTE_GROUP_SIZE: *value = 1024; return 0;
    case HD_HIP_ATTRIBUTE_LOCAL_MEMORY: *value = 65536; return 0;
    case HD_HIP_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: *value = migrates_memory(device); return 0;
    default: return refuse(INVALID_VALUE);
    }
}

#define DESCRIBE(properties, ordinal)                                                  \
    ENTER();                                                                           \
    memset(properties, '?', sizeof *(properties));                                     \
    memcpy((properties)->architecture, architectures[ordinal], sizeof *architectures); \
    return 0

int hipGetDeviceProperties(hd_hip_old_properties *properties, int ordinal) { DESCRIBE(properties, ordinal); }
int hipGetDevicePropertiesR0600(hd_hip_properties *properties, int ordinal) { DESCRIBE(properties, ordinal); }

static void *device_address(const allocation *in, const void *pointer) {
    return (char *)pointer + (has_one_address(in) ? 0 : ALIAS_DISTANCE);
}

int twin_get_device_address(void **address, void *memory, unsigned flags) {
    ENTER();
    const allocation *found = find_allocation(memory);
    if (!found || flags) return refuse(INVALID_VALUE);
    *address = device_address(found, memory);
    return 0;
}

// ROCm 6 numbered the types anew, and began to answer for memory that it does not know.
int hipPointerGetAttributes(hd_hip_pointer_attributes *attributes, const void *pointer) {
    static const int types[][2] = {[ON_DEVICE] = {1, 2}, [MANAGED] = {0, 3}, [PINNED] = {0, 1}, [REGISTERED] = {0, 1}};
    ENTER();
    const allocation *found = find_allocation(pointer);
    bool is_new = rocm_version() >= HD_HIP_VERSION(6, 0);
    *attributes = (hd_hip_pointer_attributes){.device = INVALID_DEVICE_ID};
    if (!found) return is_new && pointer ? 0 : refuse(INVALID_VALUE);
    *attributes = (hd_hip_pointer_attributes){.type = types[found->kind][is_new],
                                              .device = found->gpu,
                                              .device_address = device_address(found, pointer),
                                              .host_address = found->kind == ON_DEVICE ? NULL : (void *)pointer,
                                              .is_managed = found->kind == MANAGED};
    return 0;
}

int hipMemcpyAsync(void *to, const void *from, size_t bytes, int kind, void *stream) {
    ENTER();
    return kind == HD_HIP_COPY_BY_ADDRESS ? enqueue_copy(to, from, bytes, stream) : refuse(INVALID_VALUE);
}

int hipGraphAddMemcpyNode1D(void **node, void *graph, void *const *after, size_t count, void *to, const void *from,
                            size_t bytes, int kind) {
    ENTER();
    if (kind != HD_HIP_COPY_BY_ADDRESS) return refuse(INVALID_VALUE);
    return add_copy_node(node, graph, after, count, to, from, bytes);
}

int hipGetStreamDeviceId(void *stream) { return gpu_of_stream(stream); }
