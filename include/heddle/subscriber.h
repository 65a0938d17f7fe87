/** @file
 * For tools. A shared library that is named in HEDDLE_SUBSCRIBERS, and that defines hd_subscribe, is told of a
 * program's calls and of its devices' work. <heddle.h> does not include this header.
 */
#ifndef HEDDLE_SUBSCRIBER_H
#define HEDDLE_SUBSCRIBER_H

#include "memory.h"
#include <stdbool.h>
#include <stdint.h>

/** Later versions only add kinds, and fields at the end of each struct. */
#define HD_TRACE_VERSION 1

/** The numbers never change. Ignore those that you do not know. */
typedef enum hd_trace_kind {
    /* Each of these five begins a span on `thread`. */
    HD_TRACE_CALL = 0,        /**< A call of Heddle's. */
    HD_TRACE_WAIT = 1,        /**< One that waits for a device, or such a wait inside another call. */
    HD_TRACE_DRIVER_CALL = 2, /**< A call of CUDA's, HIP's or OpenCL's. */
    HD_TRACE_LOAD = 3,        /**< A driver loads an image of `bytes` for `device`. */
    HD_TRACE_REGION = 4,      /**< hd_region_begin. */
    HD_TRACE_END = 5,         /**< Ends the span that `thread` began last. */

    /* Work that has run. It is told some time after its end, maybe on another thread. */
    HD_TRACE_KERNEL = 6,
    HD_TRACE_COPY = 7,
    HD_TRACE_FILL = 8, /**< CUDA's memset. */

    HD_TRACE_ALLOCATE = 9, /**< By hd_alloc or hd_view_create. */
    HD_TRACE_LABEL = 10,
    HD_TRACE_FREE = 11,
    HD_TRACE_DRIVER_ALLOCATE = 12, /**< By CUDA's driver, for any caller: Heddle's pool too. */
    HD_TRACE_DRIVER_FREE = 13,

    HD_TRACE_LOST = 14 /**< `count` events cannot be told, and `name` says why. */
} hd_trace_kind;

/** It and its texts last until the subscriber returns. A field that does not apply is 0 or NULL. */
typedef struct hd_trace_event {
    hd_trace_kind kind; /**< What happened. */
    int thread;         /**< As gettid gives it. For work, the thread that queued it, or 0 if that is not known. */
    int64_t time_ns;    /**< When it happened or began. All times are CLOCK_MONOTONIC's. */
    int64_t end_ns;     /**< Of work. */
    int64_t queued_ns;  /**< Of work: a moment in the call that queued it. */

    const char *name;   /**< Of the call, image, region or kernel; or the memory's label. */
    const char *kernel; /**< That a call launches. */
    const char *text;   /**< A call's arguments, or at its end its result. For people: the wording may change. */

    const char *device; /**< Its id, such as "cuda:0". */
    uint32_t queue;     /**< Of work. A process's queues count from 1; other work has 0. */
    uint32_t stream;    /**< CUPTI's number, for work that no queue gave. */

    uint64_t range[3]; /**< A kernel's items; or its threads, if hd_launch did not give it. */
    uint64_t group[3]; /**< Zeros for a plain range. */

    uint64_t address;    /**< Of a block of memory. */
    uint64_t bytes;      /**< Of a block, copy, fill or image. */
    uint64_t live_bytes; /**< In that space of the device, afterwards. The driver's are counted apart. */
    hd_space space;      /**< Of a block, or of a copy's destination. */
    hd_space from_space; /**< Of a copy's source. */

    uint64_t count; /**< Of lost events. */
} hd_trace_event;

/** Heddle zeroes it. */
typedef struct hd_subscriber {
    /** Runs on any thread, and on several at once. It must not call Heddle or a GPU's driver. */
    void (*on_event)(const hd_trace_event *event, void *context);
    /** For on_event. */
    void *context;
    /** Asks for every driver call, and for each call's `text`. Without it only a failure has a text. */
    bool wants_details;
} hd_subscriber;

/** The tool defines this. It is called once, with the runtime's HD_TRACE_VERSION, and gives false to decline. */
HD_API_ bool hd_subscribe(unsigned version, hd_subscriber *subscriber);

#endif
