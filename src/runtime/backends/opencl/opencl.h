// What the files of the OpenCL back end share.
#pragma once

#include "runtime/backend.h"
#include "runtime/backends/opencl/driver.h"

#include <pthread.h>

extern hd_opencl_driver hd_cl;

// Turns a result code into a status and a message.
hd_status hd_cl_check(cl_int result, const char *call);

// NULL for a code that the back end has no advice on.
const char *hd_cl_result_name(cl_int result);

#define CL_CALL(function, ...) hd_cl_check(hd_cl.function(__VA_ARGS__), #function)

// For the calls that give an object, and their result through a last parameter.
#define CL_MAKE_WITH(callee, object, function, ...) \
    ({                                              \
        cl_int made_ = CL_SUCCESS;                  \
        (object) = (callee)(__VA_ARGS__, &made_);   \
        hd_cl_check(made_, #function);              \
    })
#define CL_MAKE(object, function, ...) CL_MAKE_WITH(hd_cl.function, object, function, __VA_ARGS__)
#define USM_MAKE(state, object, function, ...) CL_MAKE_WITH(hd_##function, object, function, &(state)->usm, __VA_ARGS__)

typedef struct {
    void **items;
    size_t count;
} hd_cl_set;

hd_status hd_cl_set_add(hd_cl_set *set, void *item);
void hd_cl_set_remove(hd_cl_set *set, const void *item);

// A device's state.
typedef struct {
    cl_platform_id platform;
    cl_device_id id;
    char identity[1024]; // all that a built program depends on, beside its code and options
    size_t most_group_items[3];
    unsigned spirv_version; // the highest, times ten
    bool rounds_division;   // on request
    bool reaches_all_memory;
    bool tracks_memory; // its driver must know what a kernel may reach; on a CPU, telling it only costs time
    bool has_usm, has_shared_usm;
    _Atomic bool aligns_too_little; // as seen so far
    hd_usm_driver usm;

    _Atomic(cl_context) context; // made on first use, and kept until the process ends
    _Atomic(cl_command_queue) default_stream;
    struct hd_cl_constants *_Atomic constants;

    pthread_mutex_t streams_lock;
    hd_cl_set streams;

    // Without USM, each kernel must be told of all the memory that it may reach.
    pthread_rwlock_t svm_lock;
    hd_cl_set svm_blocks;
    uint64_t svm_changes;
} hd_cl_device;

static inline hd_cl_device *hd_cl_device_of(const hd_device *device) { return device->state; }

// An entry point.
typedef struct hd_cl_kernel {
    cl_kernel handle;
    size_t most_group_items;
    pthread_mutex_t lock; // OpenCL keeps arguments in the kernel, from when they are set until it is queued
    uint64_t svm_changes; // that it has been told of
    struct hd_cl_kernel *next;
} hd_cl_kernel;

// The command queue behind a stream, which may be NULL.
hd_status hd_cl_resolve_stream(hd_device *device, void *stream, cl_command_queue *out);

// Waits for all of the device's streams. Their queues report the failures.
void hd_cl_finish_streams(hd_device *device);

// Slots of hd_backend. All but `discover` are called only after one of the device's streams was made or checked.
hd_status hd_cl_discover(hd_device_list *list);

hd_status hd_cl_admit_image(const hd_device *device, const hd_image *image);
hd_status hd_cl_load(hd_device *device, const hd_image *image, const char *code, void **program);
hd_status hd_cl_find_entry(hd_device *device, void *program, const char *symbol, void **handle);
void hd_cl_unload(hd_device *device, void *program);
hd_status hd_cl_limit_group(hd_device *device, const hd_function *function, unsigned *items);
hd_status hd_cl_launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block);

hd_status hd_cl_allocate(hd_device *device, hd_space space, size_t bytes, void **memory);
void hd_cl_release(hd_device *device, hd_space space, void *memory, size_t bytes);
hd_status hd_cl_pin(hd_device *device, void *memory, size_t bytes);
hd_space hd_cl_locate(const void *pointer, unsigned *ordinal);
hd_status hd_cl_copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes);

hd_status hd_cl_stream_create(hd_device *device, void **stream);
hd_status hd_cl_stream_check_foreign(hd_device *device, void *stream);
hd_native hd_cl_stream_describe(hd_device *device, void *stream);
hd_status hd_cl_stream_wait(hd_device *device, void *stream);
hd_status hd_cl_stream_wait_event(hd_device *device, void *stream, void *event);
void hd_cl_stream_release(hd_device *device, void *stream);
hd_status hd_cl_event_record(hd_device *device, void *stream, bool timed, void **event);
bool hd_cl_event_is_pending(hd_device *device, void *event);
hd_status hd_cl_event_wait(hd_device *device, void *event);
hd_status hd_cl_event_elapsed(hd_device *device, void *start, void *end, double *seconds);
void hd_cl_event_destroy(hd_device *device, void *event);
