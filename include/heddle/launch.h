/** @file
 * Ranges and launches.
 */
#ifndef HEDDLE_LAUNCH_H
#define HEDDLE_LAUNCH_H

#include "queue.h"
#include <stdbool.h>
#include <stddef.h>

/** The work-items of a launch. Make one with hd_range, hd_groups or hd_grid. */
typedef struct hd_shape {
    size_t size_[3], group_[3], local_bytes_;
    int kind_;
} hd_shape;

/** hd_range(x), hd_range(x, y) or hd_range(x, y, z): exactly that many work-items. Dimension 0 varies fastest. */
#define hd_range(...) HD_FOURTH_(__VA_ARGS__, hd_range3_, hd_range2_, hd_range1_, ~)(__VA_ARGS__)

enum { HD_SHAPE_RANGE_ = 0, HD_SHAPE_GROUPS_ = 1, HD_SHAPE_GRID_ = 2 };

/** Work-groups of the size `group`, which must divide `items` in each dimension. Both are ranges. */
static inline hd_shape hd_groups(hd_shape items, hd_shape group) {
    items.group_[0] = group.size_[0], items.group_[1] = group.size_[1], items.group_[2] = group.size_[2];
    items.kind_ = HD_SHAPE_GROUPS_;
    return items;
}

/** As hd_groups, but the first range counts groups, as CUDA's grid does. */
static inline hd_shape hd_grid(hd_shape groups, hd_shape group) {
    groups = hd_groups(groups, group);
    groups.kind_ = HD_SHAPE_GRID_;
    return groups;
}

/** Gives each group that many bytes, which its items find at hd_local_memory(). */
static inline hd_shape hd_with_local(hd_shape groups, size_t bytes) {
    groups.local_bytes_ = bytes;
    return groups;
}

/** hd_launch(queue, range, kernel, arguments...): queues a kernel, which may be given by a pointer, and gives an
 * hd_status. The arguments are checked and converted as in any call, and evaluated once.
 */
#define hd_launch(queue, shape, ...) \
    (hd_launch_begin_((queue), (shape)), HD_CALLER_(__VA_ARGS__, HD_NO_ARGUMENTS_, ~)(__VA_ARGS__), HD_LAUNCH_END_())

/** Whether the kernel has an image that the queue's device can run. If not, hd_last_error says why. */
#define hd_can_launch(queue, kernel) hd_can_launch_((queue), HD_ANY_FUNCTION_(kernel))

/** What can be asked about a kernel on a device. The numbers never change. */
typedef enum hd_query {
    HD_QUERY_BEST_GROUP_SIZE = 0, /**< The items of a group that keep the device fullest: a power of two. */
    HD_QUERY_MAX_GROUP_SIZE = 1,  /**< The most items of a group. */
    HD_QUERY_SUBGROUP_SIZE = 2,   /**< What hd_subgroup_size gives in it. */
    HD_QUERY_LOCAL_BYTES = 3,     /**< What its HD_LOCAL variables and collectives take of a group's memory. */
    HD_QUERY_MAX_WITH_LOCAL = 4   /**< The most bytes that hd_with_local may add. */
} hd_query;

/** hd_kernel_query(queue, kernel, query, &size): gives an hd_status. A failure is not a queue error. */
#define hd_kernel_query(queue, kernel, query, answer) \
    hd_kernel_query_((queue), HD_ANY_FUNCTION_(kernel), (query), (answer))

static inline hd_shape hd_range3_(size_t x, size_t y, size_t z) {
    hd_shape shape = {{x, y, z}, {0, 0, 0}, 0, HD_SHAPE_RANGE_};
    return shape;
}
static inline hd_shape hd_range2_(size_t x, size_t y) { return hd_range3_(x, y, 1); }
static inline hd_shape hd_range1_(size_t x) { return hd_range3_(x, 1, 1); }

/* C11 has no empty __VA_ARGS__. Where the kernel stands alone, HD_NO_ARGUMENTS_ comes second, and its comma shifts
 * the choice.
 */
#define HD_CALLER_(kernel, second, ...) HD_SECOND_(second, HD_CALL_WITH_, ~)
#define HD_NO_ARGUMENTS_ ~, HD_CALL_ALONE_
#define HD_CALL_ALONE_(kernel) HD_STUB_(kernel)()
#define HD_CALL_WITH_(kernel, ...) HD_STUB_(kernel)(__VA_ARGS__)
#define HD_SECOND_(first, second, ...) second
#define HD_FOURTH_(first, second, third, fourth, ...) fourth

#ifdef __cplusplus
#define HD_ANY_FUNCTION_(function) reinterpret_cast<void (*)()>(function)
#else
#define HD_ANY_FUNCTION_(function) (void (*)(void))(function)
#endif

/* A static analyser would follow the call into the kernel's body, and take a reduction's result for its accumulator. */
#if defined(__clang_analyzer__) && !defined(__cplusplus)
void (*hd_unknown_function_(void (*kernel)(void)))(void);
#define HD_STUB_(kernel) ((__typeof__((void)0, (kernel)))hd_unknown_function_(HD_ANY_FUNCTION_(kernel)))
#else
#define HD_STUB_(kernel) (kernel)
#endif

HD_API_ void hd_launch_begin_(hd_queue *queue, hd_shape shape);
HD_API_ hd_status hd_launch_end_(void);
HD_API_ hd_status hd_launch_end_checked_(void);
HD_API_ void hd_turn_checks_on_(void);
HD_API_ bool hd_can_launch_(hd_queue *queue, void (*kernel)(void));
HD_API_ hd_status hd_kernel_query_(hd_queue *queue, void (*kernel)(void), hd_query query, size_t *answer);

#if defined(HD_CHECKED) && !defined(HD_DEVICE_PASS)
#define HD_LAUNCH_END_ hd_launch_end_checked_
/* Before the program's own constructors, which may make a queue. */
static __attribute__((__constructor__(101))) void hd_start_checks_(void) { hd_turn_checks_on_(); }
#else
#define HD_LAUNCH_END_ hd_launch_end_
#endif

#endif
