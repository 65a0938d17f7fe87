/** @file
 * Ranges and launches.
 */
#ifndef HEDDLE_LAUNCH_H
#define HEDDLE_LAUNCH_H

#include "queue.h"
#include <stdbool.h>
#include <stddef.h>

/** The work-items of a launch. Make one with hd_range. */
typedef struct hd_shape {
    size_t items_[3];
} hd_shape;

/** hd_range(x), hd_range(x, y) or hd_range(x, y, z): exactly that many work-items. Dimension 0 varies fastest. */
#define hd_range(...) HD_FOURTH_(__VA_ARGS__, hd_range3_, hd_range2_, hd_range1_, ~)(__VA_ARGS__)

/** hd_launch(queue, range, kernel, arguments...): queues a kernel, which may be given by a pointer, and gives an
 * hd_status. The arguments are checked and converted as in any call, and evaluated once.
 */
#define hd_launch(queue, shape, ...) \
    (hd_launch_begin_((queue), (shape)), HD_CALLER_(__VA_ARGS__, HD_NO_ARGUMENTS_, ~)(__VA_ARGS__), hd_launch_end_())

/** Whether the kernel has an image that the queue's device can run. If not, hd_last_error says why. */
#define hd_can_launch(queue, kernel) hd_can_launch_((queue), HD_ANY_FUNCTION_(kernel))

static inline hd_shape hd_range3_(size_t x, size_t y, size_t z) {
    hd_shape shape = {{x, y, z}};
    return shape;
}
static inline hd_shape hd_range2_(size_t x, size_t y) { return hd_range3_(x, y, 1); }
static inline hd_shape hd_range1_(size_t x) { return hd_range3_(x, 1, 1); }

/* C11 has no empty __VA_ARGS__. Where the kernel stands alone, HD_NO_ARGUMENTS_ comes second, and its comma shifts
 * the choice.
 */
#define HD_CALLER_(kernel, second, ...) HD_SECOND_(second, HD_CALL_WITH_, ~)
#define HD_NO_ARGUMENTS_ ~, HD_CALL_ALONE_
#define HD_CALL_ALONE_(kernel) (kernel)()
#define HD_CALL_WITH_(kernel, ...) (kernel)(__VA_ARGS__)
#define HD_SECOND_(first, second, ...) second
#define HD_FOURTH_(first, second, third, fourth, ...) fourth

#ifdef __cplusplus
#define HD_ANY_FUNCTION_(function) reinterpret_cast<void (*)()>(function)
#else
#define HD_ANY_FUNCTION_(function) (void (*)(void))(function)
#endif

HD_API_ void hd_launch_begin_(hd_queue *queue, hd_shape shape);
HD_API_ hd_status hd_launch_end_(void);
HD_API_ bool hd_can_launch_(hd_queue *queue, void (*kernel)(void));

#endif
