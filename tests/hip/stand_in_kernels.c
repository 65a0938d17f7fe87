// The stand-in's modules and launches, which the emulator carries out.
#include "stand_in.h"

#include "emulator/emulator.h"

#include "image/abi.h"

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
int check_grid(const hd_twin_grid *launch) {
    uint64_t threads = 1;
    for (int d = 0; d < 3; d++) {
        if (!launch->groups[d] || launch->groups[d] > (d ? MOST_OUTER_GROUPS : INT32_MAX)) return INVALID_VALUE;
        if (!launch->group[d] || (uint64_t)launch->groups[d] * launch->group[d] > UINT32_MAX)
            return INVALID_CONFIGURATION;
        threads *= launch->group[d];
        if (threads > MOST_GROUP_THREADS) return INVALID_VALUE;
    }
    return launch->function && launch->parameters ? 0 : INVALID_VALUE;
}

size_t parameter_bytes(const hd_twin_grid *launch) { return (void)launch, sizeof(hd_launch_block); }

int enqueue_grid(const hd_twin_grid *launch) {
    const unsigned *groups = launch->groups, *group = launch->group;
    dispatch_shape shape = {{groups[0], groups[1], groups[2]},
                            {group[0], group[1], group[2]},
                            launch->local_bytes,
                            current_gpu(),
                            find_region};
    dispatch *prepared = dispatch_prepare(launch->function, shape, launch->parameters);
    return prepared ? enqueue(run_kernel, prepared) : explain(HD_HIP_LAUNCH_FAILURE);
}

int hipGraphAddKernelNode(void **node, void *graph, void *const *after, size_t count,
                          const hd_hip_launch_node *launch) {
    ENTER();
    const unsigned *groups = launch->groups, *group = launch->group;
    hd_twin_grid grid = {launch->function,
                         {groups[0], groups[1], groups[2]},
                         {group[0], group[1], group[2]},
                         launch->local_bytes,
                         launch->parameters};
    return launch->extra ? refuse(INVALID_VALUE) : add_launch_node(node, graph, after, count, &grid);
}
