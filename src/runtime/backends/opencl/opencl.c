// The OpenCL back end, for every device that takes SPIR-V and real pointers.
#include "runtime/backends/opencl/opencl.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

hd_opencl_driver hd_cl;

#define ASK_FOR_LESS "free some memory, or ask for less"
#define UNFIT_IMAGE "update the OpenCL driver, or select another device"
#define CHECK_DRIVER "check the arguments, and the device's state with clinfo"
#define FAULTED "a kernel may have gone out of bounds, or used memory from malloc or the stack; check its indices"
#define FAILURE(result, status, cure) {result, status, #result, cure}

static const struct known_failure {
    cl_int result;
    hd_status status;
    const char *name, *cure;
} failures[] = {
    FAILURE(CL_PLATFORM_NOT_FOUND_KHR, HD_ERROR_NO_DEVICE,
            "no OpenCL driver is installed; for an Intel GPU, install intel-opencl-icd"),
    FAILURE(CL_DEVICE_NOT_AVAILABLE, HD_ERROR_DRIVER, "another process may hold the device; select another"),
    FAILURE(CL_MEM_OBJECT_ALLOCATION_FAILURE, HD_ERROR_MEMORY, ASK_FOR_LESS),
    FAILURE(CL_OUT_OF_HOST_MEMORY, HD_ERROR_MEMORY, ASK_FOR_LESS),
    FAILURE(CL_INVALID_BUFFER_SIZE, HD_ERROR_MEMORY, ASK_FOR_LESS),
    FAILURE(CL_OUT_OF_RESOURCES, HD_ERROR_KERNEL, "the device is out of memory, or " FAULTED),
    FAILURE(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, HD_ERROR_KERNEL, FAULTED),
    FAILURE(CL_PROFILING_INFO_NOT_AVAILABLE, HD_ERROR_UNSUPPORTED,
            "to time events on your own command queue, make it with CL_QUEUE_PROFILING_ENABLE"),
    FAILURE(CL_BUILD_PROGRAM_FAILURE, HD_ERROR_NO_IMAGE, UNFIT_IMAGE),
    FAILURE(CL_COMPILER_NOT_AVAILABLE, HD_ERROR_NO_IMAGE, UNFIT_IMAGE),
    FAILURE(CL_INVALID_BUILD_OPTIONS, HD_ERROR_NO_IMAGE,
            "this driver does not know an option that was given with -Xsycl-target-backend; build without it"),
    FAILURE(CL_INVALID_COMMAND_QUEUE, HD_ERROR_ARGUMENT, "pass a cl_command_queue that has not been released"),
    FAILURE(CL_INVALID_VALUE, HD_ERROR_DRIVER, CHECK_DRIVER),
    FAILURE(CL_INVALID_OPERATION, HD_ERROR_DRIVER, CHECK_DRIVER),
    {CL_SUCCESS, HD_ERROR_DRIVER, "an error", CHECK_DRIVER},
};

static const struct known_failure *find_failure(cl_int result) {
    const struct known_failure *failure = failures;
    while (failure->result != CL_SUCCESS && failure->result != result) failure++;
    return failure;
}

const char *hd_cl_result_name(cl_int result) {
    if (result == CL_SUCCESS) return "CL_SUCCESS";
    return find_failure(result)->result == result ? find_failure(result)->name : NULL;
}

hd_status hd_cl_check(cl_int result, const char *call) {
    if (result == CL_SUCCESS) return HD_OK;
    const struct known_failure *failure = find_failure(result);
    return hd_fail(failure->status, "%s gave %s (%d); %s", call, failure->name, result, failure->cure);
}

hd_status hd_cl_set_add(hd_cl_set *set, void *item) {
    void **items = reallocarray(set->items, set->count + 1, sizeof *items);
    if (!items) return hd_fail_no_memory();
    items[set->count++] = item;
    set->items = items;
    return HD_OK;
}

void hd_cl_set_remove(hd_cl_set *set, const void *item) {
    size_t index = 0;
    while (index < set->count && set->items[index] != item) index++;
    if (index < set->count) set->items[index] = set->items[--set->count];
}

// The second is how WSL shows a GPU.
static bool may_have_gpu(void) {
    glob_t nodes = {0};
    bool has_render_node = glob("/dev/dri/renderD*", GLOB_NOSORT, NULL, &nodes) == 0;
    globfree(&nodes);
    return has_render_node || access("/dev/dxg", F_OK) == 0;
}

const hd_backend hd_opencl_backend = {
    .family = HD_FAMILY_SPIRV,
    .device_types = HD_TYPE_CPU | HD_TYPE_GPU,
    .discover = hd_cl_discover,
    .may_have_gpu = may_have_gpu,
    .settle = hd_cl_finish_streams,
    .admit_image = hd_cl_admit_image,
    .load = hd_cl_load,
    .find_entry = hd_cl_find_entry,
    .unload = hd_cl_unload,
    .allocate = hd_cl_allocate,
    .release = hd_cl_release,
    .pin = hd_cl_pin,
    .locate = hd_cl_locate,
    .copy = hd_cl_copy,
    .limit_group = hd_cl_limit_group,
    .launch = hd_cl_launch,
    .stream_create = hd_cl_stream_create,
    .stream_check_foreign = hd_cl_stream_check_foreign,
    .stream_forget_foreign = hd_cl_stream_release,
    .stream_describe = hd_cl_stream_describe,
    .stream_wait = hd_cl_stream_wait,
    .stream_wait_event = hd_cl_stream_wait_event,
    .stream_destroy = hd_cl_stream_release,
    .event_record = hd_cl_event_record,
    .event_is_pending = hd_cl_event_is_pending,
    .event_wait = hd_cl_event_wait,
    .event_elapsed = hd_cl_event_elapsed,
    .event_destroy = hd_cl_event_destroy,
};
