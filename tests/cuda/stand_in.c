// A stand-in for libcuda.so.1, for tests on machines without a GPU. It holds its caller to the documented rules, and
// puts off all queued work until something waits for it, so that a missing wait shows every time.
//
// It cannot read PTX. It runs a kernel only if the library in STAND_IN_KERNELS has a host build of that entry point.
//
// STAND_IN_GPUS     compute capabilities, such as "90,80" (default "90")
// STAND_IN_VERSION  the driver's version (default 13000)
// STAND_IN_FAIL     "call:result[:n]": that call fails, or only its n-th does. "any" counts all calls
// STAND_IN_LOG      if set, loads, launches and unloads are written to stderr
#include "runtime/backends/cuda/driver.h"

#include "image/abi.h"

#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <time.h>
#include <unistd.h>

enum { INVALID_VALUE = 1, INVALID_CONTEXT = 201, NOT_FOUND = 500, NOT_READY = 600, MOST_GPUS = 8 };
#define MEMORY_BYTES ((size_t)2 << 30)

typedef struct allocation {
    char *start;
    size_t bytes;
    unsigned type, is_managed, is_registered, ordinal;
    LIST_ENTRY(allocation) link;
} allocation;

typedef struct {
    uint64_t operation; // after which it happens
    double milliseconds;
    int holders;
} event;

typedef struct operation {
    void (*kernel)(const void *block);
    unsigned groups[3], group[3];
    hd_launch_block *block;
    void *to;
    const void *from;
    size_t bytes;
    event *stamped;
    STAILQ_ENTRY(operation) link;
} operation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int levels[MOST_GPUS], gpu_count;
static pid_t owner;
static LIST_HEAD(, allocation) allocations;
static STAILQ_HEAD(, operation) operations = STAILQ_HEAD_INITIALIZER(operations);
static uint64_t queued_count, done_count;
static _Thread_local int *contexts[4], depth; // a context is the address of its GPU's level

#pragma GCC visibility push(default)
unsigned stand_in_indices[3][3]; // tid, ctaid, ntid: what the host builds of kernels read
#define DECLARE(name, suffix, is_required, parameters) int name parameters __asm__(#name suffix);
#define DECLARE_TWIN(slot, name, suffix, hip, is_required, parameters) DECLARE(name, suffix, is_required, parameters)
HD_CUDA_FUNCTIONS(DECLARE)
HD_TWIN_FUNCTIONS(DECLARE_TWIN)
#pragma GCC visibility pop

static const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }

static int driver_version(void) { return (int)strtol(setting("STAND_IN_VERSION", "13000"), NULL, 10); }

#define LOG(...) (getenv("STAND_IN_LOG") ? (void)fprintf(stderr, "stand-in: " __VA_ARGS__) : (void)0)

static int planned_failure(const char *call) {
    static long matches;
    const char *plan = setting("STAND_IN_FAIL", ":");
    size_t length = strcspn(plan, ":");
    if (strncmp(plan, "any:", 4) != 0 && (length != strlen(call) || strncmp(plan, call, length) != 0)) return 0;
    char *end;
    int result = (int)strtol(plan + length + 1, &end, 10);
    if (*end && strtol(end + 1, NULL, 10) != ++matches) return 0;
    LOG("failing %s\n", call);
    return result;
}

static void unlock(const int *unused) {
    (void)unused;
    pthread_mutex_unlock(&lock);
}

#define ENTER()                                                                    \
    __attribute__((cleanup(unlock))) const int locked = pthread_mutex_lock(&lock); \
    if (owner != getpid()) return HD_CU_ERROR_NOT_INITIALIZED;                     \
    const int failure = planned_failure(__func__);                                 \
    if (failure) return failure

#define ENTER_CONTEXT() \
    ENTER();            \
    if (!depth) return INVALID_CONTEXT

static int *current(void) { return contexts[depth - 1]; }

static void run_kernel(const operation *launch) {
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
                        for (thread[0] = 0; thread[0] < launch->group[0]; thread[0]++) launch->kernel(launch->block);
    fesetenv(&host_mode);
}

static void let_go(event *held) {
    if (--held->holders == 0) free(held);
}

// One list in the order of submission satisfies every stream and every event.
static int finish_up_to(uint64_t count) {
    for (; done_count < count; done_count++) {
        operation *next = STAILQ_FIRST(&operations);
        STAILQ_REMOVE_HEAD(&operations, link);
        if (next->kernel) run_kernel(next);
        if (next->bytes) memcpy(next->to, next->from, next->bytes);
        if (next->stamped) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            next->stamped->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
            let_go(next->stamped);
        }
        free(next->block);
        free(next);
    }
    return 0;
}

static int enqueue(operation work) {
    operation *queued = malloc(sizeof *queued);
    *queued = work;
    STAILQ_INSERT_TAIL(&operations, queued, link);
    queued_count++;
    return 0;
}

int cuInit(unsigned flags) {
    if (!owner) owner = getpid();
    ENTER();
    LOG("init\n");
    gpu_count = 0;
    for (char *list = (char *)setting("STAND_IN_GPUS", "90"); *list && gpu_count < MOST_GPUS; list += *list == ',')
        levels[gpu_count++] = (int)strtol(list, &list, 10);
    if (flags) return INVALID_VALUE;
    return gpu_count ? 0 : HD_CU_ERROR_NO_DEVICE;
}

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

#define ANSWER(out, value) \
    ENTER();               \
    *(out) = (value);      \
    return 0

int cuDriverGetVersion(int *version) { ANSWER(version, driver_version()); }
int cuDeviceGetCount(int *count) { ANSWER(count, gpu_count); }
int cuDeviceGet(int *device, int ordinal) { ANSWER(device, ordinal); }
int cuDeviceTotalMem(size_t *bytes, int device) { ANSWER(bytes, device < gpu_count ? MEMORY_BYTES : 0); }
int cuDevicePrimaryCtxRetain(void **context, int device) { ANSWER(context, &levels[device]); }

int cuDeviceGetName(char *name, int capacity, int device) {
    ENTER();
    snprintf(name, (size_t)capacity, "Stand-in \"GPU\" %d", device);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    ENTER();
    *value = 1;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) *value = levels[device] / 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = levels[device] % 10;
    if (attribute == HD_CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) *value = levels[device] >= 60;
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

int cuCtxSynchronize(void) {
    ENTER_CONTEXT();
    return finish_up_to(queued_count);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options, void **values) {
    for (unsigned i = 0; i < count; i++)
        if (options[i] == HD_CU_JIT_ERROR_LOG_BUFFER)
            memcpy(values[i], "the stand-in's log", sizeof "the stand-in's log");
    ENTER_CONTEXT();
    bool is_cubin = memcmp(image, "\177ELF", 4) == 0;
    if (is_cubin && driver_version() < 13000) return HD_CU_ERROR_INVALID_IMAGE;
    const char *target = is_cubin ? "" : strstr(image, ".target ") + strlen(".target ");
    if (strtol(target + (is_cubin ? 0 : strlen("sm_")), NULL, 10) > *current()) return HD_CU_ERROR_NO_BINARY_FOR_GPU;
    LOG("load %s%.*s\n", is_cubin ? "cubin" : "ptx ", (int)strcspn(target, "\n"), target);
    *module = malloc(1);
    return 0;
}

static void skip_kernel(const void *block) { (void)block; }

int cuModuleGetFunction(void **function, void *module, const char *name) {
    ENTER_CONTEXT();
    const char *path = getenv("STAND_IN_KERNELS");
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library
    *function = path ? dlsym(dlopen(path, RTLD_NOW), name) : (void *)skip_kernel;
    LOG("function %s\n", name);
    return module && *function ? 0 : NOT_FOUND;
}

int cuModuleUnload(void *module) {
    ENTER_CONTEXT();
    LOG("unload%s\n", done_count < queued_count ? " with work queued" : "");
    free(module);
    return 0;
}

static size_t free_bytes(void) {
    size_t left = MEMORY_BYTES;
    for (const allocation *each = LIST_FIRST(&allocations); each; each = LIST_NEXT(each, link))
        if (each->type == HD_CU_MEMORYTYPE_DEVICE) left -= each->bytes;
    return left;
}

static allocation *find(const void *pointer) {
    allocation *each = LIST_FIRST(&allocations);
    while (each && (uintptr_t)pointer - (uintptr_t)each->start >= each->bytes) each = LIST_NEXT(each, link);
    return each;
}

static int track(allocation made) {
    allocation *kept = malloc(sizeof *kept);
    *kept = made;
    kept->ordinal = (unsigned)(current() - levels);
    LIST_INSERT_HEAD(&allocations, kept, link);
    return 0;
}

static int allocate(void **memory, size_t bytes, unsigned type, bool is_managed) {
    if (!bytes) return INVALID_VALUE;
    if (bytes > free_bytes() || posix_memalign(memory, 256, bytes)) return HD_CU_ERROR_OUT_OF_MEMORY;
    return track((allocation){.start = *memory, .bytes = bytes, .type = type, .is_managed = is_managed});
}

static int release(void *memory, unsigned type, bool is_registered) {
    allocation *found = find(memory);
    if (!found || found->start != memory || found->type != type || found->is_registered != is_registered) abort();
    finish_up_to(queued_count);
    LIST_REMOVE(found, link);
    if (!is_registered) free(memory);
    free(found);
    return 0;
}

int cuMemGetInfo(size_t *left, size_t *total) {
    ENTER_CONTEXT();
    *left = free_bytes();
    *total = MEMORY_BYTES;
    return 0;
}

int cuMemAlloc(void **memory, size_t bytes) {
    ENTER_CONTEXT();
    return allocate(memory, bytes, HD_CU_MEMORYTYPE_DEVICE, false);
}

int cuMemAllocManaged(void **memory, size_t bytes, unsigned flags) {
    ENTER_CONTEXT();
    if (bytes > free_bytes() || *current() < 60) abort(); // a real GPU would thrash, or fault on the host's access
    return flags == HD_TWIN_ATTACH_GLOBAL ? allocate(memory, bytes, HD_CU_MEMORYTYPE_DEVICE, true) : INVALID_VALUE;
}

int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    ENTER_CONTEXT();
    return flags < 8 ? allocate(memory, bytes, HD_CU_MEMORYTYPE_HOST, false) : INVALID_VALUE;
}

int cuMemHostRegister(void *memory, size_t bytes, unsigned flags) {
    ENTER_CONTEXT();
    if (flags >= 16 || find(memory)) return INVALID_VALUE;
    return track((allocation){.start = memory, .bytes = bytes, .type = HD_CU_MEMORYTYPE_HOST, .is_registered = true});
}

int cuMemHostGetDevicePointer(void **address, void *memory, unsigned flags) {
    ENTER_CONTEXT();
    *address = memory;
    return find(memory) && !flags ? 0 : INVALID_VALUE;
}

int cuMemFree(void *memory) {
    ENTER_CONTEXT();
    return release(memory, HD_CU_MEMORYTYPE_DEVICE, false);
}

int cuMemFreeHost(void *memory) {
    ENTER_CONTEXT();
    return release(memory, HD_CU_MEMORYTYPE_HOST, false);
}

int cuMemHostUnregister(void *memory) {
    ENTER_CONTEXT();
    return release(memory, HD_CU_MEMORYTYPE_HOST, true);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
int cuPointerGetAttributes(unsigned count, int *attributes, void **values, const void *pointer) {
    ENTER();
    const allocation *found = find(pointer) ? find(pointer) : &(allocation){.ordinal = (unsigned)-2};
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_MEMORY_TYPE) *(unsigned *)values[i] = found->type;
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_IS_MANAGED) *(unsigned *)values[i] = found->is_managed;
        if (attributes[i] == HD_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) *(unsigned *)values[i] = found->ordinal;
    }
    return 0;
}

static bool is_here(void *stream) { return !stream || *(int **)stream == current(); }

int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream) {
    ENTER_CONTEXT();
    return is_here(stream) ? enqueue((operation){.to = to, .from = from, .bytes = bytes}) : INVALID_VALUE;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x,
                   unsigned group_y, unsigned group_z, unsigned shared_bytes, void *stream, void **parameters,
                   void **extra) {
    ENTER_CONTEXT();
    unsigned threads = group_x * group_y * group_z;
    if (!grid_x || !grid_y || !grid_z || grid_x > INT32_MAX || grid_y > 65535 || grid_z > 65535 || !threads ||
        threads > HD_GROUP_THREADS || group_z > 64 || shared_bytes || extra || !is_here(stream))
        return INVALID_VALUE;
    LOG("launch on GPU %d\n", (int)(current() - levels));
    hd_launch_block *block = memcpy(malloc(sizeof *block), parameters[0], sizeof *block);
    return enqueue((operation){
        (void (*)(const void *))function, {grid_x, grid_y, grid_z}, {group_x, group_y, group_z}, .block = block});
}

int cuStreamCreate(void **stream, unsigned flags) {
    ENTER_CONTEXT();
    if (flags > 1) return INVALID_VALUE;
    *stream = malloc(sizeof(int *));
    *(int **)*stream = current();
    return 0;
}

int cuStreamGetCtx(void *stream, void **context) {
    ENTER_CONTEXT();
    *context = stream ? *(int **)stream : current();
    return 0;
}

int cuStreamSynchronize(void *stream) {
    ENTER_CONTEXT();
    return is_here(stream) ? finish_up_to(queued_count) : INVALID_VALUE;
}

int cuStreamWaitEvent(void *stream, void *awaited, unsigned flags) {
    ENTER_CONTEXT();
    return is_here(stream) && awaited && !flags ? 0 : INVALID_VALUE;
}

int cuStreamDestroy(void *stream) {
    ENTER_CONTEXT();
    free(stream);
    return 0;
}

int cuEventCreate(void **made, unsigned flags) {
    ENTER_CONTEXT();
    if (flags >= 8) return INVALID_VALUE;
    *made = memcpy(malloc(sizeof(event)), &(event){.holders = 1}, sizeof(event));
    return 0;
}

int cuEventRecord(void *recorded, void *stream) {
    ENTER_CONTEXT();
    if (!is_here(stream)) return INVALID_VALUE;
    event *stamped = recorded;
    stamped->operation = queued_count + 1;
    stamped->holders++;
    return enqueue((operation){.stamped = stamped});
}

int cuEventQuery(void *asked) {
    ENTER_CONTEXT();
    return ((event *)asked)->operation <= done_count ? 0 : NOT_READY;
}

int cuEventSynchronize(void *awaited) {
    ENTER_CONTEXT();
    return finish_up_to(((event *)awaited)->operation);
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    ENTER_CONTEXT();
    const event *first = start, *last = end;
    if (first->operation > done_count || last->operation > done_count) return NOT_READY;
    *milliseconds = (float)(last->milliseconds - first->milliseconds);
    return 0;
}

int cuEventDestroy(void *destroyed) {
    ENTER_CONTEXT();
    let_go(destroyed);
    return 0;
}
