// The stand-in's modules and launches.
#include "stand_in.h"

#include "image/abi.h"

#include <dlfcn.h>
#include <fenv.h>
#include <string.h>
#include <sys/param.h>

enum { THREADS_IN_MULTIPROCESSOR = 2048, BLOCKS_IN_MULTIPROCESSOR = 32 };

typedef struct loaded_function {
    const host_kernel *kernel;
    int static_bytes, most_dynamic_bytes;
    struct loaded_function *next;
} loaded_function;

typedef struct {
    loaded_function *functions;
} loaded_module;

typedef struct {
    grid shape;
    hd_launch_block block;
} kernel_launch;

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options, void **values) {
    for (unsigned i = 0; i < count; i++)
        if (options[i] == HD_CU_JIT_ERROR_LOG_BUFFER)
            memcpy(values[i], "the stand-in's log", sizeof "the stand-in's log");
    ENTER_GPU();
    bool is_cubin = memcmp(image, "\177ELF", 4) == 0;
    if (is_cubin && driver_version() < 13000) return HD_CU_ERROR_INVALID_IMAGE;
    const char *target = is_cubin ? "" : strstr(image, ".target ") + strlen(".target ");
    if (strtol(target + (is_cubin ? 0 : strlen("sm_")), NULL, 10) > level_of(current_gpu()))
        return HD_CU_ERROR_NO_BINARY_FOR_GPU;
    LOG("load %s%.*s\n", is_cubin ? "cubin" : "ptx ", (int)strcspn(target, "\n"), target);
    *module = calloc(1, sizeof(loaded_module));
    return 0;
}

static void do_nothing(const void *block) { (void)block; }

static const host_kernel *find_kernel(const char *name) {
    static const host_kernel skipped = {.run = do_nothing, .most_threads = MOST_BLOCK_THREADS};
    const char *path = getenv("STAND_IN_KERNELS");
    if (!path) return &skipped;
    char *symbol;
    if (asprintf(&symbol, "%s.host", name) < 0) abort();
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library
    const host_kernel *found = dlsym(dlopen(path, RTLD_NOW), symbol);
    free(symbol);
    return found;
}

int twin_get_function(void **function, void *module, const char *name) {
    ENTER_GPU();
    LOG("function %s\n", name);
    const host_kernel *kernel = find_kernel(name);
    if (!module || !kernel) return NOT_FOUND;
    int bytes = 0;
    for (size_t i = 0; i < kernel->variable_count; i++) bytes += (int)kernel->variables[i].bytes;
    if (bytes > USUAL_SHARED_BYTES) return HD_CU_ERROR_INVALID_IMAGE;
    loaded_function **link = &((loaded_module *)module)->functions;
    while (*link && (*link)->kernel != kernel) link = &(*link)->next;
    if (!*link) {
        *link = malloc(sizeof **link);
        **link = (loaded_function){kernel, bytes, USUAL_SHARED_BYTES - bytes, NULL};
    }
    *function = *link;
    return 0;
}

int twin_unload_module(void *module) {
    ENTER_GPU();
    LOG("unload%s\n", has_queued_work() ? " with work queued" : "");
    for (loaded_function *each = ((loaded_module *)module)->functions, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(module);
    return 0;
}

int twin_get_function_attribute(int *value, int attribute, void *function) {
    ENTER_GPU();
    *value = (int)((loaded_function *)function)->kernel->most_threads;
    return attribute == HD_TWIN_MOST_THREADS ? 0 : INVALID_VALUE;
}

int cuFuncSetAttribute(void *function, int attribute, int value) {
    ENTER_GPU();
    loaded_function *of = function;
    if (attribute != HD_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
        value > most_shared_bytes(current_gpu()) - of->static_bytes)
        return INVALID_VALUE;
    of->most_dynamic_bytes = value;
    return 0;
}

static int least(int a, int b) { return a < b ? a : b; }

// A block that cannot be launched gives 0, and no error.
int twin_count_resident_groups(int *groups, void *function, int threads, size_t shared_bytes) {
    ENTER_GPU();
    const loaded_function *of = function;
    if (threads <= 0) return INVALID_VALUE;
    *groups = 0;
    if (threads > (int)of->kernel->most_threads || shared_bytes > (size_t)of->most_dynamic_bytes) return 0;
    int by_memory = most_shared_bytes(current_gpu()) / MAX(1, of->static_bytes + (int)shared_bytes);
    int by_threads = THREADS_IN_MULTIPROCESSOR / ((threads + WARP - 1) / WARP * WARP);
    *groups = least(BLOCKS_IN_MULTIPROCESSOR, least(by_memory, by_threads));
    return 0;
}

static int run_kernel(void *data) {
    const kernel_launch *launch = data;
    fenv_t host_mode;
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);
    int result = run_grid(&launch->shape, &launch->block);
    fesetenv(&host_mode);
    return result;
}

int check_grid(const hd_twin_grid *launch) {
    const loaded_function *of = launch->function;
    const unsigned *groups = launch->groups, *group = launch->group;
    uint64_t threads = (uint64_t)group[0] * group[1] * group[2];
    if (!groups[0] || !groups[1] || !groups[2] || groups[0] > INT32_MAX || groups[1] > 65535 || groups[2] > 65535 ||
        !threads || threads > of->kernel->most_threads || group[2] > 64 ||
        launch->local_bytes > (unsigned)of->most_dynamic_bytes)
        return INVALID_VALUE;
    return 0;
}

size_t parameter_bytes(const hd_twin_grid *launch) {
    return ((const loaded_function *)launch->function)->kernel->parameter_bytes;
}

int enqueue_grid(const hd_twin_grid *launch) {
    const loaded_function *of = launch->function;
    const unsigned *groups = launch->groups, *group = launch->group;
    kernel_launch queued = {
        .shape = {of->kernel, {groups[0], groups[1], groups[2]}, {group[0], group[1], group[2]}, launch->local_bytes}};
    memcpy(&queued.block, launch->parameters[0], parameter_bytes(launch));
    return enqueue(run_kernel, ON_HEAP(queued));
}

int cuGraphAddKernelNode(void **node, void *graph, void *const *after, size_t count,
                         const hd_cuda_launch_node *launch) {
    ENTER_GPU();
    return launch->extra ? INVALID_VALUE : add_launch_node(node, graph, after, count, &launch->grid);
}
