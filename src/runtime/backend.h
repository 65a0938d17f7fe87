// The contract between the runtime's public layer and a back end.
//
// The public layer has validated every argument, and serialises one queue's copies and launches. A slot that fails
// sets the thread's error; one that returns no status leaves it alone. No slot is called on a device that fork() has
// spoiled.
#pragma once

#include "image/container.h"
#include "runtime/error.h"
#include <heddle/device.h>
#include <heddle/memory.h>

enum { HD_MAX_DEVICES_PER_BACKEND = 32, HD_MAX_DEVICES = HD_MAX_DEVICES_PER_BACKEND * HD_FAMILY_COUNT };

typedef struct hd_backend hd_backend;

enum { HD_TYPE_CPU = 1 << 0, HD_TYPE_GPU = 1 << 1 };

typedef struct {
    // Set by the back end, as are the numbers in `info` and its `is_gpu`.
    char name[128], vendor[64], architecture[64];
    unsigned level;     // as in hd_architecture
    size_t cache_bytes; // of an NVIDIA GPU's last level; otherwise 0
    hd_modes modes;
    unsigned missing_features; // of those that an image may need
    void *state;               // the back end's own

    hd_device_info info;

    // Set by the public layer.
    const hd_backend *backend;
    unsigned ordinal; // among its back end's devices
    unsigned slot;    // among all devices
    char id[24];
    bool forked;
} hd_device;

typedef struct {
    hd_device devices[HD_MAX_DEVICES_PER_BACKEND];
    unsigned count;
    hd_message absence;     // why `count` is 0
    hd_message passed_over; // a line for each device that is there and cannot be used
} hd_device_list;

// A kernel that is ready to run on one device.
typedef struct {
    const hd_kernel_traits *traits;
    const hd_signature *signature;
    uint32_t block_bytes; // that its entry points read
    union {
        void *handle;
        hd_native_entry *native;
    } entries[HD_ENTRY_KINDS];
    _Atomic uint32_t most_group_items; // by the driver; 0 until it was asked
} hd_function;

struct hd_backend {
    hd_family_id family;
    unsigned device_types; // that it may have
    bool shares_memory;    // each of its devices can copy the others' memory, and its kernels reach their host memory

    // Called once. A failure says why the back end is absent.
    hd_status (*discover)(hd_device_list *list);
    // Optional, where `discover` is slow even with no GPU. False if the system shows none that it could drive.
    bool (*may_have_gpu)(void);
    // Optional. Runs in the child, and restores the back end. Without it, devices found before a fork are spoiled.
    void (*recover_from_fork)(void);
    // Optional. Waits for all work, before exit() and fork(), for a driver whose own exit handlers would crash or hang.
    void (*settle)(hd_device *);

    // Optional. Refuses, without calling the driver, an image that fits the device but not its driver.
    hd_status (*admit_image)(const hd_device *, const hd_image *image);
    // These three are for images that are not native. HD_ERROR_NO_IMAGE from `load` lets the next best be tried.
    hd_status (*load)(hd_device *, const hd_image *image, const char *code, void **program);
    hd_status (*find_entry)(hd_device *, void *program, const char *symbol, void **handle);
    void (*unload)(hd_device *, void *program); // after the work that is still running

    hd_status (*allocate)(hd_device *, hd_space, size_t bytes, void **memory);
    void (*release)(hd_device *, hd_space, void *memory, size_t bytes);
    // Optional, each.
    hd_status (*pin)(hd_device *, void *memory, size_t bytes);
    hd_status (*unpin)(hd_device *, void *memory);
    // Optional. The space and device of memory that the vendor's driver knows, or HD_PLAIN.
    hd_space (*locate)(const void *pointer, unsigned *ordinal);

    // Optional. Lets the device's copies go straight to the other's memory, if the two are joined. It may be called
    // often.
    void (*connect)(hd_device *, hd_device *other);
    // Optional. Runs the action, which makes no call of ours, while the driver takes the device for this thread's.
    hd_status (*run_as_current)(hd_device *, void (*action)(void *context), void *context);

    hd_status (*copy)(hd_device *, void *stream, void *to, const void *from, size_t bytes);
    // Optional. With it, `copy` takes plain memory: it reads a source at once, and may leave a destination unfinished.
    // This finishes the copies to these bytes.
    hd_status (*await_plain)(hd_device *, void *stream, const void *memory, size_t bytes);
    // Optional, each. The most items that a group of the kernel may have, and how many such groups one compute unit
    // runs at once.
    hd_status (*limit_group)(hd_device *, const hd_function *function, unsigned *items);
    hd_status (*count_resident_groups)(hd_device *, const hd_function *function, unsigned items, unsigned *groups);
    // The range is not empty, and its groups are within the limits. The back end sets the block's origin and extent, if
    // it uses them.
    hd_status (*launch)(hd_device *, void *stream, const hd_function *function, hd_launch_block *block);

    // Optional, as a group. A back end without them finishes each copy and launch before it returns.
    // The NULL stream is the device's default one.
    hd_status (*stream_create)(hd_device *, void **stream);
    hd_status (*stream_wait)(hd_device *, void *stream);
    hd_status (*stream_wait_event)(hd_device *, void *stream, void *event); // of any device of this back end
    void (*stream_destroy)(hd_device *, void *stream);
    // `*event` is NULL or an earlier one, which is reused or replaced. It is the caller's to destroy, also on failure.
    hd_status (*event_record)(hd_device *, void *stream, bool timed, void **event);
    bool (*event_is_pending)(hd_device *, void *event);
    hd_status (*event_wait)(hd_device *, void *event);
    hd_status (*event_elapsed)(hd_device *, void *start, void *end, double *seconds);
    void (*event_destroy)(hd_device *, void *event);

    // Optional, as a group, for streams and events that are a vendor's.
    hd_native (*stream_describe)(hd_device *, void *stream);
    hd_status (*stream_check_foreign)(hd_device *, void *stream);
    void (*stream_forget_foreign)(hd_device *, void *stream); // optional by itself

    // Optional, as a group; the others are called only if the first says yes. A graph runs its work in the order that
    // it was added. `*graph` is NULL at first, and the caller's to destroy, also on failure.
    bool (*has_graphs)(const hd_device *);
    hd_status (*graph_create)(hd_device *, void **graph);
    hd_status (*graph_add_launch)(hd_device *, void *graph, const hd_function *function, hd_launch_block *block);
    hd_status (*graph_add_copy)(hd_device *, void *graph, void *to, const void *from, size_t bytes); // no plain memory
    hd_status (*graph_finish)(hd_device *, void *graph);
    hd_status (*graph_launch)(hd_device *, void *stream, void *graph);
    void (*graph_destroy)(hd_device *, void *graph); // its work has finished
};

extern const hd_backend *const hd_backends[HD_FAMILY_COUNT];

static inline unsigned hd_type_of(const hd_device *device) { return device->info.is_gpu ? HD_TYPE_GPU : HD_TYPE_CPU; }

static inline bool hd_has_streams(const hd_device *device) { return device->backend->stream_create; }

static inline bool hd_has_native_streams(const hd_device *device) { return device->backend->stream_describe; }

static inline bool hd_uses_groups(const hd_function *function) { return function->traits->uses & HD_USES_GROUPS; }

static inline uint64_t hd_group_items(const hd_launch_block *block) {
    return (uint64_t)block->group[0] * block->group[1] * block->group[2];
}

// Or of groups, for a kernel that uses them.
static inline uint64_t hd_item_count(const hd_launch_block *block) {
    return block->size[0] * block->size[1] * block->size[2];
}
