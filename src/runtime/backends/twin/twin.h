// The back end that CUDA and HIP share. Each supplies an hd_vendor with what is its own.
#pragma once

#include "runtime/backend.h"
#include "runtime/backends/library.h"
#include "runtime/backends/twin/driver.h"

typedef struct hd_vendor hd_vendor;

// A device's state.
typedef struct {
    hd_vendor *vendor;
    int handle;
    bool migrates;                // the host may touch managed memory while kernels run
    void *_Atomic context;        // CUDA's
    _Atomic uint32_t tried_peers; // a bit for each ordinal
} hd_gpu;

typedef struct {
    int result;
    hd_status status;
    const char *cure;
} hd_known_failure;

typedef struct {
    void *module;
    char *code; // a copy, for a driver that goes on reading it
} hd_twin_program;

typedef struct {
    void *nodes, *executable;
    void *last_node; // NULL while there is none
} hd_twin_graph;

// The list of nodes that the next one follows.
static inline void *const *hd_twin_after(const hd_twin_graph *graph) {
    return graph->last_node ? &graph->last_node : NULL;
}

struct hd_vendor {
    const char *name;   // "NVIDIA"
    const char *driver; // what to update, such as "the NVIDIA driver"
    const char *hiding_variable;
    const hd_symbol *symbols;         // of `calls`, in its order
    const hd_known_failure *failures; // the last has result 0, and is for all others
    struct {
        int compute_units, group_size, local_memory, concurrent_managed_access;
    } attributes;

    void (*trace_calls)(hd_twin_driver *calls, void *own_calls); // puts wrappers into the two tables

    // Those that give an int give a result code.
    const char *(*error_name)(int result); // these two may give NULL
    const char *(*error_text)(int result);
    int (*enter)(hd_gpu *gpu);      // makes it current
    void (*leave)(bool has_failed); // restores the caller's choice of device
    hd_status (*describe_architecture)(hd_device *device);
    bool (*has_graph_nodes)(void);
    // These run between `enter` and `leave`.
    int (*enable_peer)(const hd_gpu *peer); // which has been entered before
    hd_status (*load)(const char *code, size_t bytes, hd_twin_program *out);
    hd_status (*copy)(void *to, const void *from, size_t bytes, void *stream);
    hd_status (*owns_stream)(const hd_gpu *gpu, void *stream, bool *owns);
    // Each adds a node that follows the last.
    hd_status (*add_launch_node)(const hd_twin_graph *graph, const hd_twin_grid *grid, void **node);
    hd_status (*add_copy_node)(const hd_gpu *gpu, const hd_twin_graph *graph, void *to, const void *from, size_t bytes,
                               void **node);
    // Optional. Lets the function be launched with that much local memory, beside its own.
    hd_status (*allow_local_memory)(void *function, unsigned bytes);

    // Set by hd_twin_discover.
    hd_twin_driver calls;
    int version;
    hd_gpu gpus[HD_MAX_DEVICES_PER_BACKEND];
};

// Turns a result code into a status and a message.
hd_status hd_twin_check(const hd_vendor *vendor, int result, const char *call);

hd_status hd_twin_fail_missing(const hd_vendor *vendor, const char *function);

// Binds the shared calls and then the vendor's own, and lists the devices.
hd_status hd_twin_discover(hd_vendor *vendor, void *library, const hd_symbol *own_symbols, size_t own_count,
                           void *own_calls, hd_device_list *list);

hd_status hd_twin_get_attribute(const hd_device *device, int attribute, int *value);

// A large range takes several grids.
typedef hd_status hd_twin_grid_action(hd_device *device, void *context, const hd_twin_grid *grid);
hd_status hd_twin_for_each_grid(hd_device *device, const hd_function *function, hd_launch_block *block,
                                hd_twin_grid_action *action, void *context);

// Slots of hd_backend.
hd_status hd_twin_load(hd_device *device, const hd_image *image, const char *code, void **program);
hd_status hd_twin_find_entry(hd_device *device, void *program, const char *symbol, void **handle);
void hd_twin_unload(hd_device *device, void *program);
hd_status hd_twin_allocate(hd_device *device, hd_space space, size_t bytes, void **memory);
void hd_twin_release(hd_device *device, hd_space space, void *memory, size_t bytes);
hd_status hd_twin_pin(hd_device *device, void *memory, size_t bytes);
hd_status hd_twin_unpin(hd_device *device, void *memory);
void hd_twin_connect(hd_device *device, hd_device *other);
hd_status hd_twin_run_as_current(hd_device *device, void (*action)(void *context), void *context);
hd_status hd_twin_copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes);
hd_status hd_twin_limit_group(hd_device *device, const hd_function *function, unsigned *items);
hd_status hd_twin_count_resident_groups(hd_device *device, const hd_function *function, unsigned items,
                                        unsigned *groups);
hd_status hd_twin_launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block);
hd_status hd_twin_stream_create(hd_device *device, void **stream);
hd_status hd_twin_stream_check_foreign(hd_device *device, void *stream);
hd_native hd_twin_stream_describe(hd_device *device, void *stream);
hd_status hd_twin_stream_wait(hd_device *device, void *stream);
hd_status hd_twin_stream_wait_event(hd_device *device, void *stream, void *event);
void hd_twin_stream_destroy(hd_device *device, void *stream);
hd_status hd_twin_event_record(hd_device *device, void *stream, bool timed, void **event);
bool hd_twin_event_is_pending(hd_device *device, void *event);
hd_status hd_twin_event_wait(hd_device *device, void *event);
hd_status hd_twin_event_elapsed(hd_device *device, void *start, void *end, double *seconds);
void hd_twin_event_destroy(hd_device *device, void *event);
bool hd_twin_has_graphs(const hd_device *device);
hd_status hd_twin_graph_create(hd_device *device, void **graph);
hd_status hd_twin_graph_add_launch(hd_device *device, void *graph, const hd_function *function, hd_launch_block *block);
hd_status hd_twin_graph_add_copy(hd_device *device, void *graph, void *to, const void *from, size_t bytes);
hd_status hd_twin_graph_finish(hd_device *device, void *graph);
hd_status hd_twin_graph_launch(hd_device *device, void *stream, void *graph);
void hd_twin_graph_destroy(hd_device *device, void *graph);

// What each vendor's file defines under these names.
#define HD_VENDOR_SLOTS                                                                                                \
    .symbols = twin_symbols, .failures = failures, .error_name = error_name, .error_text = error_text, .enter = enter, \
    .leave = leave, .describe_architecture = describe_architecture, .load = load, .enable_peer = enable_peer,          \
    .copy = copy, .owns_stream = owns_stream, .has_graph_nodes = has_graph_nodes, .add_launch_node = add_launch_node,  \
    .add_copy_node = add_copy_node

#define HD_TWIN_BACKEND_SLOTS                                                                                         \
    .device_types = HD_TYPE_GPU, .shares_memory = true, .load = hd_twin_load, .find_entry = hd_twin_find_entry,       \
    .unload = hd_twin_unload, .allocate = hd_twin_allocate, .release = hd_twin_release, .pin = hd_twin_pin,           \
    .unpin = hd_twin_unpin, .copy = hd_twin_copy, .launch = hd_twin_launch, .stream_create = hd_twin_stream_create,   \
    .stream_check_foreign = hd_twin_stream_check_foreign, .stream_describe = hd_twin_stream_describe,                 \
    .stream_wait = hd_twin_stream_wait, .stream_wait_event = hd_twin_stream_wait_event,                               \
    .stream_destroy = hd_twin_stream_destroy, .event_record = hd_twin_event_record,                                   \
    .event_is_pending = hd_twin_event_is_pending, .event_wait = hd_twin_event_wait,                                   \
    .limit_group = hd_twin_limit_group, .count_resident_groups = hd_twin_count_resident_groups,                       \
    .event_elapsed = hd_twin_event_elapsed, .event_destroy = hd_twin_event_destroy, .has_graphs = hd_twin_has_graphs, \
    .graph_create = hd_twin_graph_create, .graph_add_launch = hd_twin_graph_add_launch,                               \
    .graph_add_copy = hd_twin_graph_add_copy, .graph_finish = hd_twin_graph_finish,                                   \
    .graph_launch = hd_twin_graph_launch, .graph_destroy = hd_twin_graph_destroy, .connect = hd_twin_connect,         \
    .run_as_current = hd_twin_run_as_current
