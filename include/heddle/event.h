/** @file
 * Events: points in a queue's work, for timing and for ordering one queue after another.
 */
#ifndef HEDDLE_EVENT_H
#define HEDDLE_EVENT_H

#include "queue.h"

/** A point in a queue's work. */
typedef struct hd_event hd_event;

/** Makes an event that happens when the work queued so far is done. On failure, a pending queue error included,
 * `*out` is NULL. An event may outlive its queue.
 */
HD_API_ hd_status hd_event_record(hd_queue *queue, hd_event **out);

/** Blocks the calling thread until the event has happened. */
HD_API_ hd_status hd_event_wait(hd_event *event);

/** Holds the queue's later work until the event, which may be another device's, has happened. */
HD_API_ hd_status hd_queue_wait_event(hd_queue *queue, hd_event *event);

/** Waits for two events of one device, then gives the seconds from `start` to `end` on that device's clock. */
HD_API_ hd_status hd_event_elapsed(hd_event *start, hd_event *end, double *seconds);

/** The CUevent, hipEvent_t or cl_event behind an event, or NULL for the CPU's. It stays Heddle's. */
HD_API_ void *hd_event_native(hd_event *event);

/** Releases an event, happened or not. NULL is fine. */
HD_API_ void hd_event_destroy(hd_event *event);

#endif
