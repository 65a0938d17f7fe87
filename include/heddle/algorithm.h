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

/** Sets `out[i]` to the sum of `in[0]` to `in[i]`. Both have one integer or floating type, and are the same array or do
 * not overlap. Integers wrap. Floating sums have the same bits on every run on a device.
 */
#define hd_inclusive_scan(queue, out, in, n) \
    hd_inclusive_scan_((queue), (out), HD_LIKE_(out, in), HD_ELEMENT_OF_(out), (n))

/** As hd_inclusive_scan, but `out[i]` leaves out `in[i]`, and so `out[0]` is 0. */
#define hd_exclusive_scan(queue, out, in, n) \
    hd_exclusive_scan_((queue), (out), HD_LIKE_(out, in), HD_ELEMENT_OF_(out), (n))

/** Copies, in order, those of `n` items of any type whose flags are not 0. Flags have any integer type. `out` has room
 * for `n` items, and overlaps nothing. `count` is a `size_t *` into any memory, and gets the number as by hd_copy.
 */
#define hd_compact(queue, out, count, in, flags, n) \
    hd_compact_((queue), (out), (count), HD_LIKE_(out, in), HD_SIZE_OF_ITEM_(out), (flags), HD_ELEMENT_OF_(flags), (n))

/** Sets `out[s]`, for each of `segments`, to the sum of the items from `in[offsets[s]]` to just before
 * `in[offsets[s + 1]]`. Sums are as hd_inclusive_scan's. Offsets have any integer type. If one is negative, past `n` or
 * less than the one before, `out` stays as it was, and the next wait gives HD_ERROR_ASSERTION.
 */
#define hd_segmented_sum(queue, out, in, n, offsets, segments)                                                         \
    hd_segmented_sum_((queue), (out), HD_LIKE_(out, in), HD_ELEMENT_OF_(out), (n), (offsets), HD_ELEMENT_OF_(offsets), \
                      (segments))

HD_API_ hd_status hd_fill_(hd_queue *queue, void *out, const void *value, size_t item_bytes, size_t n);
HD_API_ hd_status hd_inclusive_scan_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n);
HD_API_ hd_status hd_exclusive_scan_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n);
HD_API_ hd_status hd_compact_(hd_queue *queue, void *out, size_t *count, const void *in, size_t item_bytes,
                              const void *flags, hd_element_ flag_type, size_t n);
HD_API_ hd_status hd_segmented_sum_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n,
                                    const void *offsets, hd_element_ offset_type, size_t segments);

/* HD_LIKE_ gives `in`, and compiles only if its items have the type of those of `out`, which it does not evaluate. */
#ifdef __cplusplus
extern "C++" {
template <class T> struct hd_same_ {
    typedef T type;
};
template <class T> hd_status hd_fill_as_(hd_queue *queue, T *out, typename hd_same_<T>::type value, size_t n) {
    return hd_fill_(queue, out, &value, sizeof value, n);
}
template <class T> const void *hd_like_(const T *, const T *in) { return in; }
}
#define hd_fill(queue, out, value, n) hd_fill_as_((queue), (out), (value), (n))
#define HD_LIKE_(out, in) hd_like_(static_cast<decltype(+(out))>(nullptr), (in))
#else
#define hd_fill(queue, out, value, n) hd_fill_((queue), (out), (__typeof__ (*(out))[1]){(value)}, sizeof *(out), (n))
#define HD_LIKE_(out, in) _Generic((__typeof__(*(in)) *)0, __typeof__(*(out)) *: (in), const __typeof__(*(out)) *: (in))
#endif

#endif
