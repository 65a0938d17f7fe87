// A stand-in for CUPTI, for tests only. It is a libcuda.so.1 that loads CUDA_INJECTION64_PATH, as NVIDIA's does, and
// watches some calls on their way to the stand-in driver. Its clock is not the trace's, and its records come backwards.
//
// STAND_IN_CUPTI_VERSION, and the results of STAND_IN_CUPTI_SUBSCRIBE and STAND_IN_CUPTI_ENABLE, may be set.
// STAND_IN_CUPTI_DROPS drops the first so many records.
#include "stand_in_calls.h"

#include "runtime/backends/cuda/driver.h"
#include "trace/cupti/interface.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))
#define DECLARE(name, parameters) EXPORTED int name HD_PARAMETERS parameters;
HD_CUPTI_FUNCTIONS(DECLARE)

#define NUMBER(name, value) ID_##name = (value),
enum { WATCHED_CALLS(NUMBER) };
enum { MOST_IDS = 1024, MOST_KEPT = 4096, INVALID = 1, NO_MORE = 12, STREAM = 7 };

typedef union {
    uint32_t kind;
    hd_cupti_kernel kernel;
    hd_cupti_transfer transfer;
    hd_cupti_allocation allocation;
} record;

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static hd_cupti_callback *callback;
static hd_cupti_buffer_request *request_buffer;
static hd_cupti_buffer_return *return_buffer;
static bool is_watched[MOST_IDS], is_recorded[64];
static uint32_t correlation;

static record records[MOST_KEPT];
static size_t record_count, drops, untold_drops;

// Functions' symbols, and blocks' sizes.
static struct {
    const void *handle;
    const char *symbol;
    size_t bytes;
} known[MOST_KEPT];
static size_t known_count;

static hd_twin_grid graph_nodes[MOST_KEPT]; // of the program's one graph
static size_t node_count;

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static uint64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

int cuptiGetVersion(uint32_t *version) { return *version = (uint32_t)setting("STAND_IN_CUPTI_VERSION", 130001), 0; }
int cuptiGetResultString(int result, const char **text) { return *text = result ? "CUPTI_ERROR_STAND_IN" : "", 0; }
int cuptiGetTimestamp(uint64_t *time) { return *time = now(), 0; }

int cuptiSubscribe(void **subscriber, hd_cupti_callback *given, void *user) {
    *subscriber = user;
    callback = given;
    return setting("STAND_IN_CUPTI_SUBSCRIBE", 0);
}

int cuptiGetCallbackName(uint32_t domain, uint32_t id, const char **name) {
#define NAME(call, value) [value] = #call,
    static const char *const names[MOST_IDS] = {WATCHED_CALLS(NAME)};
    *name = domain == HD_CUPTI_CB_DOMAIN_DRIVER_API && id < MOST_IDS ? names[id] : NULL;
    return *name ? 0 : INVALID;
}

int cuptiEnableCallback(uint32_t is_on, void *subscriber, uint32_t domain, uint32_t id) {
    (void)subscriber, (void)domain;
    is_watched[id] = is_on;
    return 0;
}

int cuptiActivityRegisterCallbacks(hd_cupti_buffer_request *request, hd_cupti_buffer_return *give) {
    request_buffer = request;
    return_buffer = give;
    return 0;
}

int cuptiActivityEnable(uint32_t kind) {
    is_recorded[kind] = !setting("STAND_IN_CUPTI_ENABLE", 0);
    return setting("STAND_IN_CUPTI_ENABLE", 0);
}

// NOLINTNEXTLINE(readability-non-const-parameter): CUPTI's signature
int cuptiActivityGetNextRecord(uint8_t *buffer, size_t used_bytes, const void **next) {
    *next = *next ? (const uint8_t *)*next + sizeof(record) : buffer;
    return (const uint8_t *)*next < buffer + used_bytes ? 0 : NO_MORE;
}

int cuptiActivityGetNumDroppedRecords(void *context, uint32_t stream, size_t *count) {
    (void)context, (void)stream;
    pthread_mutex_lock(&lock);
    *count = untold_drops;
    untold_drops = 0;
    return pthread_mutex_unlock(&lock);
}

int cuptiActivityFlushAll(uint32_t flags) {
    (void)flags;
    uint8_t *buffer;
    size_t bytes, most, used = 0;
    request_buffer(&buffer, &bytes, &most);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < record_count; i++, used += sizeof(record)) {
        size_t place = i;
        // Only work is put in disorder: the driver's allocations come as they happened.
        if (records[i].kind != HD_CUPTI_ACTIVITY_KIND_MEMORY2 &&
            records[record_count - 1 - i].kind != HD_CUPTI_ACTIVITY_KIND_MEMORY2)
            place = record_count - 1 - i;
        memcpy(buffer + used, &records[place], sizeof(record));
    }
    record_count = 0;
    pthread_mutex_unlock(&lock);
    return_buffer(NULL, 0, buffer, bytes, used);
    return 0;
}

static void add_record(record added) {
    if (!is_recorded[added.kind]) return;
    if (drops < (size_t)setting("STAND_IN_CUPTI_DROPS", 0) || record_count == MOST_KEPT)
        drops++, untold_drops++;
    else
        records[record_count++] = added;
}

static size_t find(const void *handle) {
    size_t index = known_count;
    while (index && known[index].handle != handle) index--;
    return index;
}

static void tell(uint32_t id, uint32_t site, const void *parameters, const int *result, const char *symbol) {
    hd_cupti_call call = {site, .parameters = parameters, result, symbol, .correlation = correlation};
    cuptiGetCallbackName(HD_CUPTI_CB_DOMAIN_DRIVER_API, id, &call.name);
    if (is_watched[id]) callback(NULL, HD_CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
}

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

// Defines the call, whose struct of parameters is laid out as CUPTI's. `afterwards` runs if it succeeds.
#define WATCH(name, symbol, parameters, fields, afterwards)          \
    EXPORTED int name HD_PARAMETERS parameters {                     \
        const struct {                                               \
            fields                                                   \
        } given = {HD_NAMES parameters};                             \
        pthread_mutex_lock(&lock);                                   \
        correlation++;                                               \
        tell(ID_##name, HD_CUPTI_API_ENTER, &given, NULL, symbol);   \
        int result = NEXT(name)(HD_NAMES parameters);                \
        if (!result) afterwards;                                     \
        tell(ID_##name, HD_CUPTI_API_EXIT, &given, &result, symbol); \
        pthread_mutex_unlock(&lock);                                 \
        return result;                                               \
    }

static void inject(void) {
    const char *path = getenv("CUDA_INJECTION64_PATH");
    // NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test names the library
    if (path && !((int (*)(void))dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))()) abort();
}

static void note_function(const void *function, const char *symbol) {
    known[++known_count].handle = function;
    known[known_count].symbol = strdup(symbol);
}

static void note_memory(uint32_t operation, const void *memory, size_t bytes) {
    known[++known_count].handle = memory;
    known[known_count].bytes = bytes;
    add_record((record){.allocation = {HD_CUPTI_ACTIVITY_KIND_MEMORY2, operation, HD_CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                                       correlation, (uintptr_t)memory, bytes, .time = now()}});
}

static void note_kernel(const hd_twin_grid *grid) {
    hd_cupti_kernel kernel = {HD_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .start = now(), .stream = STREAM,
                              .correlation = correlation, .name = known[find(grid->function)].symbol};
    memcpy(kernel.groups, grid->groups, sizeof kernel.groups);
    memcpy(kernel.group, grid->group, sizeof kernel.group);
    kernel.end = now();
    add_record((record){.kernel = kernel});
}

static void note_graph(void) {
    for (size_t i = 0; i < node_count; i++) note_kernel(&graph_nodes[i]);
}

static uint8_t kind_of(const void *memory) {
    int (*ask)(unsigned, int *, void **, const void *) = dlsym(RTLD_NEXT, "cuPointerGetAttributes");
    unsigned type = 0;
    ask(1, &(int){HD_CU_POINTER_ATTRIBUTE_MEMORY_TYPE}, &(void *){&type}, memory);
    if (type == HD_CU_MEMORYTYPE_DEVICE) return HD_CUPTI_ACTIVITY_MEMORY_KIND_DEVICE;
    return type ? HD_CUPTI_ACTIVITY_MEMORY_KIND_PINNED : HD_CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
}

static void note_copy(const void *to, const void *from, size_t bytes) {
    uint64_t start = now();
    hd_cupti_transfer copy = {HD_CUPTI_ACTIVITY_KIND_MEMCPY,
                              .from_kind = kind_of(from),
                              kind_of(to),
                              .bytes = bytes,
                              start,
                              .stream = STREAM,
                              correlation};
    copy.end = now();
    add_record((record){.transfer = copy});
}

// clang-format off
WATCH(cuInit, NULL, ((unsigned, flags)), unsigned flags;, inject())
WATCH(cuCtxPushCurrent_v2, NULL, ((void *, context)), void *context;, (void)0)
WATCH(cuStreamSynchronize, NULL, ((void *, stream)), void *stream;, (void)0)
WATCH(cuModuleGetFunction, NULL, ((void **, function), (void *, module), (const char *, symbol)),
      void **function; void *module; const char *symbol;, note_function(*function, symbol))
WATCH(cuMemAlloc_v2, NULL, ((void **, memory), (size_t, bytes)), void **memory; size_t bytes;,
      note_memory(HD_CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION, *memory, bytes))
WATCH(cuMemFree_v2, NULL, ((void *, memory)), void *memory;,
      note_memory(HD_CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE, memory, known[find(memory)].bytes))
WATCH(cuMemcpyAsync, NULL, ((void *, to), (const void *, from), (size_t, bytes), (void *, stream)),
      void *to; const void *from; size_t bytes; void *stream;, note_copy(to, from, bytes))
WATCH(cuGraphLaunch, NULL, ((void *, graph), (void *, stream)), void *graph; void *stream;, note_graph())
WATCH(cuLaunchKernel, known[find(function)].symbol,
      ((void *, function), (unsigned, grid_x), (unsigned, grid_y), (unsigned, grid_z), (unsigned, x), (unsigned, y),
       (unsigned, z), (unsigned, bytes), (void *, stream), (void **, parameters), (void **, extra)),
      void *function; unsigned grid_x; unsigned grid_y; unsigned grid_z; unsigned x; unsigned y; unsigned z;
      unsigned bytes; void *stream; void **parameters; void **extra;,
      note_kernel(&(hd_twin_grid){function, {grid_x, grid_y, grid_z}, .group = {x, y, z}}))
// clang-format on

EXPORTED int cuGraphAddKernelNode(void **node, void *graph, void *const *after, size_t count,
                                  const hd_cuda_launch_node *launch) {
    graph_nodes[node_count++] = launch->grid;
    return NEXT(cuGraphAddKernelNode)(node, graph, after, count, launch);
}
