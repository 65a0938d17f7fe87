// An OpenCL layer for tests. It makes a real driver pose as a lesser one, fails calls, and enforces the rules about
// memory that a driver for a CPU does not need.
//   LAYER_HIDE=usm,fp64,...  features that the device is to lack (see `hidden_numbers` and `hide_extension`)
//   LAYER_INTEL_GPU=1        the device is a GPU of Intel's
//   LAYER_IL, LAYER_DRIVER   its SPIR-V versions, and its driver's version
//   LAYER_FAIL=NAME:N        the Nth call of that function fails; "*" counts them all
//   LAYER_MOST_OBJECTS=N     no more programs and kernels may be alive at once
//   LAYER_LOG=1              programs that are made are told on stderr
//   LAYER_DIE_WRITING=1      the process is killed in the next file that it writes after it got a program's binary
#include "runtime/backends/opencl/driver.h"

#include <CL/cl_layer.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define EXPORT __attribute__((visibility("default")))

static cl_icd_dispatch driver, posed, layer;

static bool is_hidden(const char *feature) {
    const char *hidden = getenv("LAYER_HIDE");
    return hidden && strstr(hidden, feature);
}

static void require(bool holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "layer: %s\n", rule);
    abort();
}

static void hide_extension(char *extensions, const char *feature, const char *name) {
    char *found = strstr(extensions, name);
    if (found && is_hidden(feature)) memset(found, ' ', strlen(name));
}

static const struct {
    const char *feature;
    cl_device_info property;
    cl_uint bits;
} hidden_numbers[] = {
    {"fine_svm", CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_BUFFER},
    {"system_memory", CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM},
    {"system_memory", CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, ~0U},
    {"migration", CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, ~0U},
    {"generic", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, ~0U},
    {"64_bits", CL_DEVICE_ADDRESS_BITS, ~0U},
};

static cl_int get_device_info(cl_device_id id, cl_device_info property, size_t bytes, void *value, size_t *needed) {
    cl_int result = driver.clGetDeviceInfo(id, property, bytes, value, needed);
    if (result != CL_SUCCESS || !value) return result;
    for (size_t i = 0; i < sizeof hidden_numbers / sizeof *hidden_numbers; i++)
        if (property == hidden_numbers[i].property && is_hidden(hidden_numbers[i].feature))
            *(cl_uint *)value &= ~hidden_numbers[i].bits;
    if (property == CL_DEVICE_EXTENSIONS) {
        hide_extension(value, "usm", "cl_intel_unified_shared_memory");
        hide_extension(value, "fp64", "cl_khr_fp64");
    }
    if (property == CL_DEVICE_IL_VERSION && getenv("LAYER_IL")) snprintf(value, bytes, "%s", getenv("LAYER_IL"));
    if (property == CL_DRIVER_VERSION && getenv("LAYER_DRIVER")) snprintf(value, bytes, "%s", getenv("LAYER_DRIVER"));
    if (property == CL_DEVICE_TYPE && getenv("LAYER_INTEL_GPU")) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (property == CL_DEVICE_VENDOR_ID && getenv("LAYER_INTEL_GPU")) *(cl_uint *)value = 0x8086;
    return CL_SUCCESS;
}

static atomic_long live_objects;

static void *count_object(void *object) {
    const char *most = getenv("LAYER_MOST_OBJECTS");
    if (object && most) require(++live_objects <= strtol(most, NULL, 10), "programs or kernels are not released");
    return object;
}

static cl_int release_program(cl_program program) {
    live_objects--;
    return driver.clReleaseProgram(program);
}

static cl_int release_kernel(cl_kernel kernel) {
    live_objects--;
    return driver.clReleaseKernel(kernel);
}

// Capabilities stand first in a module, after five words of header.
static bool needs_double(const uint32_t *words) {
    enum { OP_CAPABILITY = 2 << 16 | 17, FLOAT64 = 10 };
    for (words += 5; *words == OP_CAPABILITY; words += 2)
        if (words[1] == FLOAT64) return true;
    return false;
}

static cl_program create_from_spirv(cl_context context, const void *code, size_t bytes, cl_int *result) {
    require(!is_hidden("fp64") || !needs_double(code), "a program with double was given to a device without");
    if (getenv("LAYER_LOG")) fputs("layer: from SPIR-V\n", stderr);
    return count_object(driver.clCreateProgramWithIL(context, code, bytes, result));
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *ids, const size_t *sizes,
                                     const unsigned char **binaries, cl_int *results, cl_int *result) {
    if (getenv("LAYER_LOG")) fputs("layer: from a binary\n", stderr);
    return count_object(driver.clCreateProgramWithBinary(context, count, ids, sizes, binaries, results, result));
}

static cl_int get_program_info(cl_program program, cl_program_info property, size_t bytes, void *value,
                               size_t *needed) {
    cl_int result = driver.clGetProgramInfo(program, property, bytes, value, needed);
    if (property == CL_PROGRAM_BINARIES && getenv("LAYER_DIE_WRITING")) {
        signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){40, 40});
    }
    return result;
}

enum { MOST_KERNELS = 4096, ALL_USM = 3 };

// What each kernel has been told of the memory that it may reach.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct told {
    cl_kernel kernel;
    unsigned usm_spaces;
    void **blocks;
    size_t block_count;
} told[MOST_KERNELS];
static _Thread_local void *newest_block; // of this thread's, which its next launch must list

static struct told *find_told(cl_kernel kernel) {
    struct told *at = told;
    while (at->kernel && at->kernel != kernel) require(++at < told + MOST_KERNELS, "too many kernels for this layer");
    at->kernel = kernel;
    return at;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *result) {
    cl_kernel kernel = count_object(driver.clCreateKernel(program, name, result));
    pthread_mutex_lock(&lock);
    if (kernel) find_told(kernel)->usm_spaces = find_told(kernel)->block_count = 0;
    pthread_mutex_unlock(&lock);
    return kernel;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info property, size_t bytes, const void *value) {
    pthread_mutex_lock(&lock);
    struct told *known = find_told(kernel);
    if (property == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
        free(known->blocks);
        known->blocks = memcpy(malloc(bytes), value, bytes);
        known->block_count = bytes / sizeof(void *);
    } else {
        known->usm_spaces++;
    }
    pthread_mutex_unlock(&lock);
    return driver.clSetKernelExecInfo(kernel, property, bytes, value);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment) {
    require(alignment <= 128, "OpenCL aligns to 128 bytes at most");
    return newest_block = driver.clSVMAlloc(context, flags, bytes, alignment);
}

static void free_svm(cl_context context, void *block) {
    newest_block = NULL;
    driver.clSVMFree(context, block);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *origin,
                     const size_t *global, const size_t *local, cl_uint count, const cl_event *after, cl_event *event) {
    pthread_mutex_lock(&lock);
    const struct told *known = find_told(kernel);
    bool is_listed = !newest_block;
    for (size_t i = 0; i < known->block_count; i++) is_listed |= known->blocks[i] == newest_block;
    bool needs_telling = getenv("LAYER_INTEL_GPU") || is_hidden("system_memory");
    require(!needs_telling || (is_hidden("usm") ? is_listed : known->usm_spaces == ALL_USM),
            "a kernel was not told of its memory");
    pthread_mutex_unlock(&lock);
    newest_block = NULL;
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, origin, global, local, count, after, event);
}

static bool fails_now(const char *name) {
    static atomic_long calls;
    const char *wanted = getenv("LAYER_FAIL"), *number = wanted ? strchr(wanted, ':') : NULL;
    if (!number || (*wanted != '*' && strncmp(wanted, name, (size_t)(number - wanted)) != 0)) return false;
    if (++calls != strtol(number + 1, NULL, 10)) return false;
    fprintf(stderr, "layer: %s fails\n", name);
    return true;
}

// X(name, the place of the parameter for its result code; 0 if it returns that, -1 if it has none)
// clang-format off
#define FALLIBLE_FUNCTIONS(X) \
    X(clGetDeviceIDs, 0) \
    X(clCreateContext, 6) \
    X(clCreateCommandQueueWithProperties, 4) \
    X(clFlush, 0) \
    X(clSVMAlloc, -1) \
    X(clEnqueueSVMMemcpy, 0) \
    X(clCreateProgramWithIL, 4) \
    X(clCreateProgramWithBinary, 7) \
    X(clBuildProgram, 0) \
    X(clGetProgramInfo, 0) \
    X(clCreateKernel, 3) \
    X(clGetKernelWorkGroupInfo, 0) \
    X(clSetKernelArg, 0) \
    X(clSetKernelExecInfo, 0) \
    X(clEnqueueNDRangeKernel, 0) \
    X(clEnqueueMarkerWithWaitList, 0) \
    X(clEnqueueBarrierWithWaitList, 0) \
    X(clGetEventInfo, 0) \
    X(clGetEventProfilingInfo, 0)
// clang-format on

// All of them take at most nine integers and pointers, so one type of function can pass any call on.
typedef intptr_t any_function(void *, void *, void *, void *, void *, void *, void *, void *, void *);

static intptr_t pass_on(const char *name, any_function *function, int result_place, void *const *a) {
    if (!fails_now(name)) return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8]);
    cl_int failure = strcmp(name, "clBuildProgram") == 0 ? CL_BUILD_PROGRAM_FAILURE : CL_OUT_OF_HOST_MEMORY;
    if (result_place > 0 && a[result_place - 1]) *(cl_int *)a[result_place - 1] = failure;
    return result_place ? 0 : failure;
}

#define DEFINE(name, result_place)                                                                                     \
    static intptr_t fallible_##name(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i) { \
        return pass_on(#name, (any_function *)(void (*)(void))posed.name, result_place,                                \
                       (void *[]){a, b, c, d, e, f, g, h, i});                                                         \
    }
FALLIBLE_FUNCTIONS(DEFINE)

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value) memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret) *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                          const cl_icd_dispatch **layer_dispatch_ret) {
    size_t bytes = num_entries * sizeof(void *) < sizeof driver ? num_entries * sizeof(void *) : sizeof driver;
    memcpy(&driver, target_dispatch, bytes);
    posed = driver;
    posed.clGetDeviceInfo = get_device_info;
    posed.clCreateProgramWithIL = create_from_spirv;
    posed.clCreateProgramWithBinary = create_from_binary;
    posed.clGetProgramInfo = get_program_info;
    posed.clCreateKernel = create_kernel;
    posed.clSetKernelExecInfo = set_exec_info;
    posed.clSVMAlloc = allocate_svm;
    posed.clSVMFree = free_svm;
    posed.clEnqueueNDRangeKernel = launch;
    posed.clReleaseProgram = release_program;
    posed.clReleaseKernel = release_kernel;
    layer = posed;
#define INSTALL(name, result_place) layer.name = (void *)fallible_##name;
    FALLIBLE_FUNCTIONS(INSTALL)
    *num_entries_ret = (cl_uint)(bytes / sizeof(void *));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}
