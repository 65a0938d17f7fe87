// The stand-in's modules and launches, which the emulator carries out.
#include "stand_in.h"

#include "emulator/emulator.h"

#include <sys/param.h>

enum { THREADS_IN_UNIT = 2048, LOCAL_BYTES_IN_UNIT = 65536 };
enum { INVALID_CONFIGURATION = 9, MOST_OUTER_GROUPS = 65536, MOST_GROUP_THREADS = 1024 };

static int explain(int result) {
    fprintf(stderr, "stand-in: %s\n", emulator_complaint());
    return refuse(result);
}

// Our objects of version 6 are for generic architectures, which the HIP of ROCm 6.3 does not know.
static unsigned newest_code_object(void) {
    if (rocm_version() >= HD_HIP_VERSION(6, 4)) return 6;
    return rocm_version() >= HD_HIP_VERSION(5, 3) ? 5 : 4;
}

int hipModuleLoadData(void **module, const void *image) {
    ENTER();
    code_object *object = code_object_load(image);
    if (!object) return explain(HD_HIP_INVALID_IMAGE);
    int result = code_object_fits(object, architecture_of(current_gpu())) ? 0 : explain(HD_HIP_NO_BINARY_FOR_GPU);
    if (code_object_version(object) > newest_code_object()) result = refuse(HD_HIP_INVALID_IMAGE);
    if (result) {
        code_object_free(object);
        return result;
    }
    LOG("load code object v%u on GPU %d\n", code_object_version(object), current_gpu());
    *module = object;
    return 0;
}

int twin_get_function(void **function, void *module, const char *name) {
    ENTER();
    LOG("function %s\n", name);
    *function = (void *)kernel_find(module, name);
    return *function ? 0 : explain(NOT_FOUND);
}

// Queued launches would run freed code.
int twin_unload_module(void *module) {
    ENTER();
    LOG("unload%s\n", has_queued_work() ? " with work queued" : "");
    finish_work();
    code_object_free(module);
    return 0;
}

int twin_get_function_attribute(int *value, int attribute, void *function) {
    ENTER();
    *value = (int)kernel_most_threads(function);
    return attribute == HD_TWIN_MOST_THREADS ? 0 : refuse(INVALID_VALUE);
}

// This overlooks registers, and the kernel's own bound on the group.
int twin_count_resident_groups(int *groups, void *function, int threads, size_t shared_bytes) {
    ENTER();
    if (threads <= 0) return refuse(INVALID_VALUE);
    size_t by_memory = LOCAL_BYTES_IN_UNIT / MAX(1, kernel_local_bytes(function) + shared_bytes);
    *groups = threads > MOST_GROUP_THREADS ? 0 : MIN((int)by_memory, THREADS_IN_UNIT / roundup(threads, 64));
    return 0;
}

// No GPU has been given access to another's memory.
static region find_region(int gpu, uint64_t address) {
    const allocation *found = find_allocation((void *)address); // NOLINT(performance-no-int-to-ptr)
    if (!found || (found->kind == ON_DEVICE && found->gpu != gpu) || !has_one_address(found)) return (region){0};
    return (region){(uintptr_t)found->start, found->bytes, found->contents, true};
}

static int run_kernel(void *prepared) {
    outcome result = dispatch_run(prepared);
    if (result == RAN_TO_END) return 0;
    return explain(result == STRAY_ADDRESS ? HD_HIP_ILLEGAL_ADDRESS : HD_HIP_LAUNCH_FAILURE);
}

// The strictest of each release's limits.
static int check_grid(const dispatch_shape *shape) {
    uint64_t threads = 1;
    for (int d = 0; d < 3; d++) {
        if (!shape->groups[d] || shape->groups[d] > (d ? MOST_OUTER_GROUPS : INT32_MAX)) return INVALID_VALUE;
        if (!shape->group[d] || (uint64_t)shape->groups[d] * shape->group[d] > UINT32_MAX) return INVALID_CONFIGURATION;
        threads *= shape->group[d];
        if (threads > MOST_GROUP_THREADS) return INVALID_VALUE;
    }
    return 0;
}

int twin_launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x, unsigned group_y,
                unsigned group_z, unsigned shared_bytes, void *stream, void **parameters, void **extra) {
    ENTER();
    dispatch_shape shape = {
        {grid_x, grid_y, grid_z}, {group_x, group_y, group_z}, shared_bytes, current_gpu(), find_region};
    if (check_grid(&shape)) return refuse(check_grid(&shape));
    if (!function || !parameters || extra || !is_here(stream)) return refuse(INVALID_VALUE);
    LOG("launch on GPU %d: %u x %u x %u groups of %u x %u x %u\n", current_gpu(), grid_x, grid_y, grid_z, group_x,
        group_y, group_z);
    dispatch *prepared = dispatch_prepare(function, shape, parameters);
    return prepared ? enqueue(run_kernel, prepared) : explain(HD_HIP_LAUNCH_FAILURE);
}
