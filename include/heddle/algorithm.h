/** @file
 * Algorithms over arrays. Each is queued, gives an hd_status, and evaluates its arguments once. The arrays must be
 * memory that the queue's kernels reach. A call that is refused changes none of them.
 */
#ifndef HEDDLE_ALGORITHM_H
#define HEDDLE_ALGORITHM_H

#include "element.h"
#include "queue.h"
#include <stddef.h>

/** @def hd_fill
 * hd_fill(queue, out, value, n): sets `n` items of any type to `value`, which is converted as in an assignment.
 */

HD_API_ hd_status hd_fill_(hd_queue *queue, void *out, const void *value, size_t item_bytes, size_t n);

#ifdef __cplusplus
extern "C++" {
template <class T> struct hd_same_ {
    typedef T type;
};
template <class T> hd_status hd_fill_as_(hd_queue *queue, T *out, typename hd_same_<T>::type value, size_t n) {
    return hd_fill_(queue, out, &value, sizeof value, n);
}
}
#define hd_fill(queue, out, value, n) hd_fill_as_((queue), (out), (value), (n))
#else
#define hd_fill(queue, out, value, n) hd_fill_((queue), (out), (__typeof__ (*(out))[1]){(value)}, sizeof *(out), (n))
#endif

#endif
