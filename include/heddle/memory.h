/** @file
 * Memory and copies. Queues of one device share its memory.
 */
#ifndef HEDDLE_MEMORY_H
#define HEDDLE_MEMORY_H

#include "queue.h"
#include <stddef.h>

/** Where memory lives. */
typedef enum hd_space {
    HD_DEVICE = 0, /**< On the device. The host reaches it only through hd_copy. */
    HD_HOST = 1,   /**< On the host, pinned. Kernels reach it. */
    HD_SHARED = 2, /**< Migrates to whichever side touches it. */
    HD_PLAIN = 3   /**< Not the device's: malloc, the stack, another device. Only hd_pointer_space gives it. */
} hd_space;

/** 256-byte aligned, uninitialised memory, usable at once. NULL on failure, which is not a queue error. */
HD_API_ void *hd_alloc(hd_queue *queue, hd_space space, size_t bytes);

/** Returns memory to the pool after the work already on this queue. NULL is fine. A pointer that is not a live
 * allocation of this device is a queue error.
 */
HD_API_ void hd_free(hd_queue *queue, void *memory);

/** Gives the device's pooled, unused memory back to the system, so that other libraries can have it. */
HD_API_ void hd_pool_trim(hd_queue *queue);

/** Queues a copy between regions that do not overlap. A plain source is read, in queue order, before the call
 * returns. The destination is valid after hd_wait.
 */
HD_API_ hd_status hd_copy(hd_queue *queue, void *to, const void *from, size_t bytes);

/** Lends ordinary memory to the queue's device: until hd_unregister it acts as HD_HOST memory. A failure is not a
 * queue error.
 */
HD_API_ hd_status hd_register(hd_queue *queue, void *memory, size_t bytes);

/** Waits for the queue's work, then takes back memory that hd_register lent. */
HD_API_ hd_status hd_unregister(hd_queue *queue, void *memory);

/** Where `pointer` lives, as the queue's device sees it. It may point into a block, or come from the vendor's own
 * allocator.
 */
HD_API_ hd_space hd_pointer_space(hd_queue *queue, const void *pointer);

/** Names the block of hd_alloc's that `memory` points into, for traces and the reports of --checked. The text is
 * copied, and has at most 255 bytes. A failure is not a queue error.
 */
HD_API_ hd_status hd_set_label(const void *memory, const char *label);

/** What the program has taken with hd_alloc and hd_view_create, in bytes as it asked for them. */
typedef struct hd_usage {
    size_t live_bytes; /**< Not yet given to hd_free. */
    size_t peak_bytes; /**< The most that was ever live at once. */
} hd_usage;

/** For one space of the queue's device. A failure is not a queue error. */
HD_API_ hd_status hd_memory_usage(hd_queue *queue, hd_space space, hd_usage *out);

#endif
