/** @file
 * Queues: in-order streams of work on one device.
 *
 * A queue keeps the first error since its last wait. While it holds one, it skips launches and copies.
 */
#ifndef HEDDLE_QUEUE_H
#define HEDDLE_QUEUE_H

#include "status.h"

/** Work for one device, which runs in order. */
typedef struct hd_queue hd_queue;

/** Makes a queue on the device that `selector` names: "cpu", "gpu", "cuda", "hip", "opencl", or an id such as
 * "cuda:1". NULL defers to HEDDLE_DEVICE, and then to the best device that can run every kernel loaded so far.
 * On failure `*out` is NULL.
 */
HD_API_ hd_status hd_queue_create(hd_queue **out, const char *selector);

/** Waits, reports on stderr an error that nobody collected, and releases the queue. NULL is fine. */
HD_API_ void hd_queue_destroy(hd_queue *queue);

/** The device's id, such as "cpu:0": always a valid selector. Valid until the process ends. */
HD_API_ const char *hd_queue_device_id(hd_queue *queue);

/** Waits for the queued work, then returns and clears the first error since the last wait. By then the kernels' printf
 * output is on stdout. A failed assert gives HD_ERROR_ASSERTION.
 */
HD_API_ hd_status hd_wait(hd_queue *queue);

/** The pending error, without waiting or clearing. Only hd_wait tells of a failed assert. */
HD_API_ hd_status hd_queue_status(hd_queue *queue);

/** The vendor's handles behind a queue. They stay Heddle's: do not destroy them. */
typedef struct hd_native {
    void *stream;  /**< A CUstream, which is also a cudaStream_t; a hipStream_t; or a cl_command_queue. */
    void *context; /**< The device's primary CUcontext; NULL for HIP; or a cl_context. */
    int device;    /**< The number in the device's id, which cudaSetDevice and hipSetDevice take. */
} hd_native;

/** Gives a GPU or OpenCL queue's handles. Work that you put on the stream is ordered with the queue's own. */
HD_API_ hd_status hd_queue_native(hd_queue *queue, hd_native *out);

/** Makes a queue that works on the caller's stream (NULL is the default stream) of the device that `selector`
 * names. The stream stays the caller's and must outlive the queue.
 */
HD_API_ hd_status hd_queue_from_native(hd_queue **out, const char *selector, void *stream);

#endif
