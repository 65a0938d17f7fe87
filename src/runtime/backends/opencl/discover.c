// Finds OpenCL's devices, and says why it passes over those that cannot run Heddle's kernels.
#include "runtime/arithmetic.h"
#include "runtime/backends/library.h"
#include "runtime/backends/opencl/opencl.h"
#include "runtime/trace/trace.h"

#include <ctype.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INTEL = 0x8086, MOST_PLATFORMS = 32 };

static hd_cl_device states[HD_MAX_DEVICES_PER_BACKEND];

// A property that a device does not know reads as zero or as no text, which means that it lacks the feature.
// Hosts are little-endian, so a narrower number fills the low bytes.
static uint64_t number_of(cl_device_id id, cl_device_info property) {
    uint64_t value = 0;
    return hd_cl.clGetDeviceInfo(id, property, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

typedef struct {
    char text[16384];
} description;

static description text_of(cl_device_id id, cl_device_info property) {
    description value = {""};
    if (hd_cl.clGetDeviceInfo(id, property, sizeof value.text - 1, value.text, NULL) != CL_SUCCESS) *value.text = '\0';
    return value;
}

static void copy_trimmed(char *to, size_t capacity, const char *text) {
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    snprintf(to, capacity, "%.*s", (int)length, text);
}

static bool has_extension(cl_device_id id, const char *name) {
    description extensions = text_of(id, CL_DEVICE_EXTENSIONS);
    char *rest;
    for (const char *each = strtok_r(extensions.text, " ", &rest); each; each = strtok_r(NULL, " ", &rest))
        if (strcmp(each, name) == 0) return true;
    return false;
}

// Times ten, of those that follow the prefix. 0 if none does.
static unsigned highest_version(const char *text, const char *prefix) {
    unsigned highest = 0;
    while ((text = strstr(text, prefix))) {
        text += strlen(prefix);
        if (isdigit(text[0]) && text[1] == '.' && isdigit(text[2]))
            highest = (unsigned)hd_max(highest, (unsigned)(10 * (text[0] - '0') + text[2] - '0'));
    }
    return highest;
}

static bool bind_usm(hd_cl_device *state) {
    bool is_whole = true;
#define BIND(name) \
    is_whole &=    \
        (*(void **)&state->usm.name = hd_cl.clGetExtensionFunctionAddressForPlatform(state->platform, #name)) != NULL;
    HD_USM_FUNCTIONS(BIND)
    return is_whole;
}

static void describe_memory(hd_cl_device *state) {
    cl_device_id id = state->id;
    const uint64_t access = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL;
    state->has_usm = has_extension(id, "cl_intel_unified_shared_memory") &&
                     number_of(id, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) & access &&
                     number_of(id, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) & access && bind_usm(state);
    state->has_shared_usm = number_of(id, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) &
                            CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
    state->reaches_all_memory =
        number_of(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ||
        (state->has_usm && number_of(id, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) & access);
}

// NULL if there is none.
static const char *find_obstacle(const hd_cl_device *state) {
    cl_device_id id = state->id;
    unsigned version = highest_version(text_of(id, CL_DEVICE_VERSION).text, "OpenCL ");
    if (!number_of(id, CL_DEVICE_AVAILABLE)) return "says that it is not available";
    if (version < 21 || !state->spirv_version) return "takes no SPIR-V";
    if (number_of(id, CL_DEVICE_ADDRESS_BITS) != 64 || !number_of(id, CL_DEVICE_ENDIAN_LITTLE))
        return "has no 64-bit, little-endian addresses";
    if (version >= 30 && !number_of(id, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)) return "has no generic address space";
    if (!state->has_usm && !(number_of(id, CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
        return "has neither unified shared memory nor fine-grained SVM";
    return NULL;
}

static unsigned find_missing_features(cl_device_id id) {
    bool has_wide_atomics =
        has_extension(id, "cl_khr_int64_base_atomics") && has_extension(id, "cl_khr_int64_extended_atomics");
    return (has_extension(id, "cl_khr_fp64") ? 0 : HD_FEATURE_DOUBLE) |
           (has_extension(id, "cl_khr_fp16") ? 0 : HD_FEATURE_HALF) | (has_wide_atomics ? 0 : HD_FEATURE_WIDE_ATOMICS);
}

// PoCL's usual method gives wrong results for some barriers under conditions. It reads this variable at each compile,
// and has no other way to be told.
static const char *choose_pocl_method(const char *platform_version) {
    static const char variable[] = "POCL_WORK_GROUP_METHOD";
    if (!strstr(platform_version, "PoCL") || setenv(variable, "cbs", false) != 0) return "";
    return getenv(variable);
}

static void describe_device(hd_cl_device *state, hd_device *device) {
    cl_device_id id = state->id;
    device->state = state;
    device->info =
        (hd_device_info){.is_gpu = number_of(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU,
                         .compute_units = (unsigned)number_of(id, CL_DEVICE_MAX_COMPUTE_UNITS),
                         .memory_bytes = number_of(id, CL_DEVICE_GLOBAL_MEM_SIZE),
                         .max_alloc_bytes = number_of(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                         .max_group_size = hd_min(number_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), HD_MAX_GROUP_ITEMS),
                         .local_memory_bytes = number_of(id, CL_DEVICE_LOCAL_MEM_SIZE)};
    copy_trimmed(device->name, sizeof device->name, text_of(id, CL_DEVICE_NAME).text);
    copy_trimmed(device->vendor, sizeof device->vendor, text_of(id, CL_DEVICE_VENDOR).text);
    bool is_intel_gpu = device->info.is_gpu && number_of(id, CL_DEVICE_VENDOR_ID) == INTEL;
    device->level = is_intel_gpu ? HD_LEVEL_INTEL_GPU : HD_LEVEL_ANY_OPENCL;
    snprintf(device->architecture, sizeof device->architecture, "%s", is_intel_gpu ? "intel_gpu" : "spir64");
    state->tracks_memory = device->info.is_gpu || !state->reaches_all_memory;
    device->missing_features = find_missing_features(id);

    size_t item_sizes[16] = {1, 1, 1};
    hd_cl.clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes, NULL);
    memcpy(state->most_group_items, item_sizes, sizeof state->most_group_items);
    state->rounds_division = number_of(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;

    // A CPU's name may hide which instructions it has.
    char platform_version[256] = "";
    hd_cl.clGetPlatformInfo(state->platform, CL_PLATFORM_VERSION, sizeof platform_version - 1, platform_version, NULL);
    snprintf(state->identity, sizeof state->identity, "%s\n%s\n%.250s\n%.250s\n%s\n%.16s\n%" PRIx64, device->vendor,
             device->name, text_of(id, CL_DEVICE_VERSION).text, text_of(id, CL_DRIVER_VERSION).text, platform_version,
             choose_pocl_method(platform_version), number_of(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR));
    pthread_mutex_init(&state->streams_lock, NULL);
    pthread_rwlock_init(&state->svm_lock, NULL);
}

static void consider_device(cl_platform_id platform, const char *platform_name, cl_device_id id, hd_device_list *list) {
    hd_cl_device state = {platform, id,
                          .spirv_version = highest_version(text_of(id, CL_DEVICE_IL_VERSION).text, "SPIR-V_")};
    describe_memory(&state);
    const char *obstacle = list->count < HD_MAX_DEVICES_PER_BACKEND ? find_obstacle(&state) : "is one device too many";
    if (obstacle) {
        hd_message_append(
            &list->passed_over,
            "OpenCL's \"%.100s\" (%s) is passed over, since it %s; update its driver, or use another back end\n",
            text_of(id, CL_DEVICE_NAME).text, platform_name, obstacle);
        return;
    }
    states[list->count] = state;
    describe_device(&states[list->count], &list->devices[list->count]);
    list->count++;
}

// A platform that fails costs only its own devices.
static void consider_platform(cl_platform_id platform, hd_device_list *list) {
    char name[256] = "";
    hd_cl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    cl_device_id ids[2 * HD_MAX_DEVICES_PER_BACKEND];
    cl_uint count = 0, most = 2 * HD_MAX_DEVICES_PER_BACKEND;
    cl_int result = hd_cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, most, ids, &count);
    if (result == CL_DEVICE_NOT_FOUND) return;
    if (hd_cl_check(result, "clGetDeviceIDs") != HD_OK) {
        hd_message_append(&list->passed_over, "OpenCL's platform \"%s\" is passed over: %s\n", name, hd_last_error());
        return;
    }
    for (cl_uint i = 0; i < count && i < most; i++) consider_device(platform, name, ids[i], list);
}

hd_status hd_cl_discover(hd_device_list *list) {
#define SYMBOL(name) {#name, offsetof(hd_opencl_driver, name), true},
    static const hd_symbol symbols[] = {HD_OPENCL_FUNCTIONS(SYMBOL)};
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return hd_fail(
            HD_ERROR_NO_DEVICE,
            "OpenCL's loader is missing (%s); to use an Intel GPU, install ocl-icd-libopencl1 and intel-opencl-icd",
            dlerror());
    const char *missing = hd_bind_symbols(library, symbols, sizeof symbols / sizeof *symbols, &hd_cl);
    if (missing)
        return hd_fail(HD_ERROR_UNSUPPORTED,
                       "libOpenCL.so.1 lacks %s; install a loader for OpenCL 2.1 or later, such as ocl-icd-libopencl1",
                       missing);
    if (hd_trace_wants_details_()) hd_cl_trace_calls();

    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    TRY(CL_CALL(clGetPlatformIDs, MOST_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) consider_platform(platforms[i], list);
    if (list->count) return HD_OK;
    return hd_fail(HD_ERROR_NO_DEVICE, "no OpenCL driver has a device that Heddle can use; for an Intel GPU, install "
                                       "intel-opencl-icd, and check that this user may open /dev/dri");
}
