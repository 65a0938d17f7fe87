// What the runtime lends to the project's own libraries. They are installed with it, so this is no promise to programs.
#pragma once

#include "image/container.h"
#include "runtime/trace/argument.h"
#include "text/words.h"
#include <heddle/event.h>

// Of the device's last level of cache, or 0 if that is not known.
HD_API_ size_t hd_library_cache_bytes_(const hd_queue *queue);

// For a call that goes on when its queue has an error, as a collective one must. The first sets the thread's error, and
// the second also makes that the queue's, unless it has one.
HD_API_ PRINTF_LIKE(2) hd_status hd_library_fail_(hd_status status, const char *format, ...);
HD_API_ hd_status hd_library_keep_error_(hd_queue *queue, hd_status status);

// Runs the action while the vendor's driver takes the queue's device for this thread's. It must not call Heddle.
HD_API_ hd_status hd_library_run_as_current_(hd_queue *queue, void (*action)(void *context), void *context);

// As hd_alloc and hd_free, for memory that the queue's own work is the first to touch. Its earlier work may still use
// it.
HD_API_ void *hd_library_alloc_in_order_(hd_queue *queue, hd_space space, size_t bytes);
HD_API_ void hd_library_free_in_order_(hd_queue *queue, void *memory);

// False once the event has happened, or its device has failed.
HD_API_ bool hd_library_is_pending_(hd_event *event);

// The kernels of a library that dlopen gave, one for each `number` from 0. NULL past the last. `*signature` is NULL,
// and the thread has an error, for one that cannot be read.
HD_API_ const hd_kernel_record *hd_library_kernel_(void *library, size_t number, const hd_signature **signature);

// What a kernel's stub calls inside an hd_launch. It then stores its arguments at the result.
HD_API_ void *hd_kernel_arguments_(const hd_kernel_record *kernel);

// Bracket one call's launches and copies, so that no other thread's work comes between them. `end` is called only after
// a `begin` that succeeded, and gives the queue's status. The arguments are for traces.
HD_API_ hd_status hd_library_begin_(hd_queue *queue, const char *call, const hd_argument *arguments);
HD_API_ hd_status hd_library_end_(hd_queue *queue);

// These stand between the two. A failure becomes the queue's error, and names the call.

// Once for each call: device memory with any contents, for the work that is queued before the end.
HD_API_ hd_status hd_library_scratch_(hd_queue *queue, size_t bytes, void **memory);
// Refuses bytes that kernels cannot reach, that were freed, or that run past a known block. `name` is the argument's.
HD_API_ hd_status hd_library_check_memory_(hd_queue *queue, const char *name, const void *memory, size_t bytes);
// Whether the device's kernels can follow the pointer.
HD_API_ bool hd_library_reaches_(const hd_queue *queue, const void *memory);
// A wait that leaves errors pending, for a queue that is not recording.
HD_API_ bool hd_library_is_recording_(const hd_queue *queue);
HD_API_ hd_status hd_library_wait_(hd_queue *queue);
HD_API_ PRINTF_LIKE(3) hd_status hd_library_refuse_(hd_queue *queue, hd_status status, const char *format, ...);
