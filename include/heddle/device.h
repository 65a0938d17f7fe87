/** @file
 * What the devices are, and what they can do.
 */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

#include "queue.h"
#include <stdbool.h>
#include <stddef.h>

/** Heddle owns each one, and it is valid until the process ends. Later releases add fields at the end. */
typedef struct hd_device_info {
    const char *id;            /**< Such as "cuda:1": a valid selector. */
    const char *backend;       /**< "cpu", "cuda", "hip" or "opencl". */
    const char *name;          /**< As its maker gives it. */
    const char *vendor;        /**< Likewise. */
    const char *architecture;  /**< As heddle-cc's flags spell it, such as "sm_90" or "gfx90a:sramecc+:xnack-". */
    bool is_gpu;               /**< False for the CPU, also where OpenCL drives it. */
    bool has_double;           /**< If not, it runs only the kernels that need no `double`. */
    unsigned compute_units;    /**< Threads of the CPU; multiprocessors of a GPU. */
    size_t memory_bytes;       /**< In all, used or not. */
    size_t max_alloc_bytes;    /**< In one block. */
    size_t max_group_size;     /**< The most items of a work-group. A kernel may allow fewer. */
    size_t local_memory_bytes; /**< The most local memory of a work-group. */
} hd_device_info;

/** Counts the visible devices. That loads their drivers. It fails if a variable that hides devices is malformed. */
HD_API_ hd_status hd_device_count(size_t *count);

/** A visible device, in the order of `heddle devices`. NULL past the last, or if hd_device_count would fail. */
HD_API_ const hd_device_info *hd_device_at(size_t index);

/** The queue's device. */
HD_API_ const hd_device_info *hd_queue_device(hd_queue *queue);

#endif
