/** @file
 * Sorting. Each call is queued, gives an hd_status, and evaluates its arguments once. The arrays must be memory that
 * the queue's kernels reach. A call that is refused changes none of them.
 */
#ifndef HEDDLE_SORT_H
#define HEDDLE_SORT_H

#include "element.h"
#include "queue.h"
#include <stddef.h>

/** Sorts `n` integers or floating numbers in place, ascending and stably. -0.0 and 0.0 are equal; so are all NaNs,
 * which come last. Every key keeps its bits.
 */
#define hd_sort(queue, keys, n) hd_sort_((queue), (keys), HD_ELEMENT_OF_(keys), (n))

/** As hd_sort, and moves each value with its key. Values have any type, and may not overlap the keys. */
#define hd_sort_by_key(queue, keys, values, n) \
    hd_sort_by_key_((queue), (keys), HD_ELEMENT_OF_(keys), (values), HD_SIZE_OF_ITEM_(values), (n))

HD_API_ hd_status hd_sort_(hd_queue *queue, void *keys, hd_element_ key_type, size_t n);
HD_API_ hd_status hd_sort_by_key_(hd_queue *queue, void *keys, hd_element_ key_type, void *values, size_t value_bytes,
                                  size_t n);

#endif
