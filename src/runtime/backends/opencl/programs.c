// Turns images into the driver's programs and kernels.
#include "runtime/arithmetic.h"
#include "runtime/backends/opencl/opencl.h"
#include "runtime/cache.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An image's constants in the device's memory. They are never freed, since that would mean waiting for queued kernels
// inside dlclose, where a driver that compiles them would hang. An image that is loaded again finds them here.
typedef struct hd_cl_constants {
    uint64_t image_checksum;
    void *address;
    struct hd_cl_constants *next;
} hd_cl_constants;

typedef struct {
    cl_program handle;
    uint64_t constants;
    hd_cl_kernel *_Atomic kernels;
} hd_cl_program;

hd_status hd_cl_admit_image(const hd_device *device, const hd_image *image) {
    unsigned readable = hd_cl_device_of(device)->spirv_version;
    if (image->isa_version <= readable) return HD_OK;
    return hd_fail(HD_ERROR_NO_IMAGE, "its image is SPIR-V %u.%u, but this driver reads up to %u.%u; update the driver",
                   image->isa_version / 10, image->isa_version % 10, readable / 10, readable % 10);
}

static hd_status upload_constants(hd_device *device, const hd_image *image, const char *code, void *address) {
    char *relocated = malloc(image->constant_bytes);
    if (!relocated) return hd_fail_no_memory();
    hd_image_relocate(image, code, (uintptr_t)address, relocated);
    hd_status status = hd_cl_copy(device, NULL, address, relocated, image->constant_bytes);
    if (status == HD_OK) status = hd_cl_stream_wait(device, NULL);
    free(relocated);
    return status;
}

static hd_status place_constants(hd_device *device, const hd_image *image, const char *code, uint64_t *address) {
    if (!image->constant_bytes) return HD_OK;
    hd_cl_device *state = hd_cl_device_of(device);
    hd_cl_constants *placed = state->constants;
    while (placed && placed->image_checksum != image->payload_checksum) placed = placed->next;
    if (!placed) {
        void *memory;
        size_t bytes = hd_round_up(image->constant_bytes, HD_CONSTANT_ALIGNMENT);
        TRY(hd_cl_allocate(device, HD_DEVICE, bytes, &memory));
        placed = malloc(sizeof *placed);
        hd_status status = placed ? upload_constants(device, image, code, memory) : hd_fail_no_memory();
        if (!placed || status != HD_OK) {
            hd_cl_release(device, HD_DEVICE, memory, bytes);
            free(placed);
            return status;
        }
        *placed = (hd_cl_constants){image->payload_checksum, memory, state->constants};
        while (!atomic_compare_exchange_weak(&state->constants, &placed->next, placed)) continue;
    }
    *address = (uintptr_t)placed->address;
    return HD_OK;
}

static hd_status add_build_log(hd_status status, const hd_cl_device *state, cl_program program) {
    size_t bytes = 0;
    hd_cl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log) hd_cl.clGetProgramBuildInfo(program, state->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    if (log && *log) hd_extend_error(status, "\nThe driver's log:\n%s", log);
    free(log);
    return status;
}

static hd_status build_from_spirv(const hd_cl_device *state, const char *code, size_t bytes, const char *options,
                                  cl_program *out) {
    TRY(CL_MAKE(*out, clCreateProgramWithIL, state->context, code, bytes));
    hd_status status = CL_CALL(clBuildProgram, *out, 1, &state->id, options, NULL, NULL);
    return status == HD_OK ? HD_OK : add_build_log(status, state, *out);
}

// NULL if the cache has none that the driver takes.
static cl_program build_from_cache(const hd_cl_device *state, hd_cache_key key, const char *options) {
    size_t bytes;
    unsigned char *binary = hd_cache_read(key, &bytes);
    if (!binary) return NULL;
    cl_program program = hd_cl.clCreateProgramWithBinary(state->context, 1, &state->id, &bytes,
                                                         &(const unsigned char *){binary}, NULL, NULL);
    free(binary);
    if (!program || hd_cl.clBuildProgram(program, 1, &state->id, options, NULL, NULL) == CL_SUCCESS) return program;
    hd_cl.clReleaseProgram(program);
    return NULL;
}

// A program has a slot for each device of its context, and a caller's context may have several.
static void keep_in_cache(const hd_cl_device *state, hd_cache_key key, cl_program program) {
    cl_device_id ids[HD_MAX_DEVICES_PER_BACKEND] = {0};
    size_t sizes[HD_MAX_DEVICES_PER_BACKEND] = {0}, slot = 0;
    unsigned char *binaries[HD_MAX_DEVICES_PER_BACKEND] = {0};
    if (hd_cl.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, NULL) != CL_SUCCESS ||
        hd_cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL) != CL_SUCCESS)
        return;
    while (slot < HD_MAX_DEVICES_PER_BACKEND && ids[slot] != state->id) slot++;
    if (slot == HD_MAX_DEVICES_PER_BACKEND || !sizes[slot]) return;
    binaries[slot] = malloc(sizes[slot]);
    if (!binaries[slot]) return;
    if (hd_cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL) == CL_SUCCESS)
        hd_cache_write(key, binaries[slot], sizes[slot]);
    free(binaries[slot]);
}

static hd_status build(const hd_cl_device *state, const hd_image *image, const char *code, const char *options,
                       cl_program *out) {
    bool uses_cache;
    TRY(hd_cache_check_settings(&uses_cache));
    hd_cache_part parts[] = {
        {code, hd_code_bytes(image)}, {options, strlen(options)}, {state->identity, strlen(state->identity)}};
    hd_cache_key key = hd_cache_key_of(parts, sizeof parts / sizeof *parts);
    *out = uses_cache ? build_from_cache(state, key, options) : NULL;
    if (*out) return HD_OK;
    TRY(build_from_spirv(state, code, hd_code_bytes(image), options, out));
    if (uses_cache) keep_in_cache(state, key, *out);
    return HD_OK;
}

// Unless asked, OpenCL lets float division and square roots be off by 2.5 and 3 ULP.
hd_status hd_cl_load(hd_device *device, const hd_image *image, const char *code, void **program) {
    const hd_cl_device *state = hd_cl_device_of(device);
    hd_cl_program *loaded = calloc(1, sizeof *loaded);
    char *options;
    if (!loaded || asprintf(&options, "%s %s", state->rounds_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : "",
                            image->driver_options) < 0) {
        free(loaded);
        return hd_fail_no_memory();
    }
    hd_status status = build(state, image, code, options, &loaded->handle);
    free(options);
    if (status == HD_OK) status = place_constants(device, image, code, &loaded->constants);
    if (status == HD_OK)
        *program = loaded;
    else
        hd_cl_unload(device, loaded);
    return status;
}

// Pointers come inside the block and from memory, so the driver does not see them as arguments.
static hd_status prepare_kernel(const hd_cl_device *state, const hd_cl_program *program, hd_cl_kernel *kernel) {
    static const cl_kernel_exec_info spaces[] = {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                 CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                 CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    for (size_t i = 0; state->tracks_memory && state->has_usm && i < sizeof spaces / sizeof *spaces; i++)
        TRY(CL_CALL(clSetKernelExecInfo, kernel->handle, spaces[i], sizeof(cl_bool), &(cl_bool){CL_TRUE}));
    TRY(CL_CALL(clSetKernelArg, kernel->handle, 1, sizeof program->constants, &program->constants));
    return CL_CALL(clGetKernelWorkGroupInfo, kernel->handle, state->id, CL_KERNEL_WORK_GROUP_SIZE,
                   sizeof kernel->most_group_items, &kernel->most_group_items, NULL);
}

hd_status hd_cl_find_entry(hd_device *device, void *program, const char *symbol, void **handle) {
    hd_cl_program *loaded = program;
    hd_cl_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) return hd_fail_no_memory();
    pthread_mutex_init(&kernel->lock, NULL);
    hd_status status = CL_MAKE(kernel->handle, clCreateKernel, loaded->handle, symbol);
    if (status == HD_OK) status = prepare_kernel(hd_cl_device_of(device), loaded, kernel);
    kernel->next = loaded->kernels;
    while (!atomic_compare_exchange_weak(&loaded->kernels, &kernel->next, kernel)) continue;
    if (status == HD_OK) *handle = kernel;
    return status;
}

// The driver keeps what queued work needs.
void hd_cl_unload(hd_device *device, void *program) {
    (void)device;
    hd_cl_program *loaded = program;
    for (hd_cl_kernel *kernel = loaded->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        if (kernel->handle) hd_cl.clReleaseKernel(kernel->handle);
        pthread_mutex_destroy(&kernel->lock);
        free(kernel);
    }
    if (loaded->handle) hd_cl.clReleaseProgram(loaded->handle);
    free(loaded);
}
