/** @file
 * Making, slicing and copying views, on the host. Those that give a view take its address first, and empty it if they
 * fail. Only the failures of hd_view_copy and hd_view_destroy are queue errors. The macros evaluate a view that is
 * passed by value more than once.
 */
#ifndef HEDDLE_VIEW_H
#define HEDDLE_VIEW_H

#include "view_access.h"

/** hd_view_create(&view, queue, space, label, extents...): allocates zeroed elements, with no gaps. The label is
 * copied. */
#define hd_view_create(out, queue, space, label, ...) \
    (HD_ONE_FOR_EACH_(*(out), __VA_ARGS__),           \
     hd_view_create_(HD_NEW_VIEW_(out), (queue), (space), (label), HD_SIZES_(__VA_ARGS__)))

/** hd_view_wrap(&view, queue, label, pointer, extents...): a view of memory that stays the caller's. */
#define hd_view_wrap(out, queue, label, pointer, ...)                               \
    (HD_ONE_FOR_EACH_(*(out), __VA_ARGS__), (void)(0 && ((out)->data = (pointer))), \
     hd_view_wrap_(HD_NEW_VIEW_(out), (queue), (label), (pointer), HD_SIZES_(__VA_ARGS__)))

/** hd_view_mirror(&mirror, queue, view): as hd_view_create in HD_HOST, with the view's extents. It copies no elements.
 */
#define hd_view_mirror(out, queue, view)                    \
    (HD_SAME_RANK_(*(out), view), HD_COPIES_(*(out), view), \
     hd_view_mirror_(HD_NEW_VIEW_(out), (queue), HD_ANY_VIEW_(view)))

/** hd_view_destroy(queue, &view): empties it. If it came from hd_view_create or hd_view_mirror, also calls hd_free. */
#define hd_view_destroy(queue, view) hd_view_destroy_((queue), HD_NEW_VIEW_(view))

/** hd_view_slice(&part, view, slices...): a view of some elements, with one slice for each of the view's dimensions. */
#define hd_view_slice(out, view, ...)                               \
    (HD_ONE_FOR_EACH_(view, __VA_ARGS__), HD_SHARES_(*(out), view), \
     hd_view_slice_(HD_NEW_VIEW_(out), HD_ANY_VIEW_(view), HD_SIX_(HD_AS_IT_IS_, hd_all(), __VA_ARGS__)))

/** hd_view_permute(&turned, view, dimensions...): the same elements, with the view's dimensions in that order. */
#define hd_view_permute(out, view, ...)                                                          \
    (HD_ONE_FOR_EACH_(view, __VA_ARGS__), HD_SAME_RANK_(*(out), view), HD_SHARES_(*(out), view), \
     hd_view_permute_(HD_NEW_VIEW_(out), HD_ANY_VIEW_(view), HD_SIZES_(__VA_ARGS__)))

/** Queues a copy between two views of one shape, in any spaces and layouts. They may overlap. */
#define hd_view_copy(queue, to, from) \
    (HD_SAME_RANK_(to, from), HD_COPIES_(to, from), hd_view_copy_((queue), HD_ANY_VIEW_(to), HD_ANY_VIEW_(from)))

/** Text that lasts until the process ends. */
#define hd_view_label(view) hd_view_label_((view).tag_)

/** Indices of one dimension. Make one with hd_all, hd_span or hd_only. */
typedef struct hd_slice {
    ptrdiff_t begin_, end_, step_;
    int kind_;
} hd_slice;

enum { HD_SLICE_ALL_, HD_SLICE_SPAN_, HD_SLICE_ONLY_ };

/** Every index. */
#define hd_all() hd_slice_(0, 0, 1, HD_SLICE_ALL_)

/** hd_span(begin, end) or hd_span(begin, end, step): from `begin` to just before `end`. A negative step starts with
 * `end - 1`, and goes down.
 */
#define hd_span(...) HD_SPAN_(__VA_ARGS__, 1, ~)
#define HD_SPAN_(begin, end, step, ...) \
    hd_slice_(HD_AS_INDEX_(begin), HD_AS_INDEX_(end), HD_AS_INDEX_(step), HD_SLICE_SPAN_)

/** One index. The part lacks this dimension. */
#define hd_only(index) hd_slice_(HD_AS_INDEX_(index), 0, 1, HD_SLICE_ONLY_)

HD_INLINE_ hd_slice hd_slice_(ptrdiff_t begin, ptrdiff_t end, ptrdiff_t step, int kind) {
    hd_slice slice = {begin, end, step, kind};
    return slice;
}

/* A view of any type, and where to put one. */
typedef struct hd_any_view_ {
    const void *data;
    hd_view_tag_ tag;
    const size_t *extents;
    const ptrdiff_t *strides;
    size_t item_bytes;
    unsigned rank;
} hd_any_view_;

typedef struct hd_new_view_ {
    void *place;
    size_t item_bytes;
    unsigned rank, is_strided;
} hd_new_view_;

typedef struct hd_sizes_ {
    ptrdiff_t of[HD_MOST_RANK_];
} hd_sizes_;

HD_INLINE_ hd_any_view_ hd_any_view_of_(const void *data, hd_view_tag_ tag, const size_t *extents,
                                        const ptrdiff_t *strides, size_t item_bytes, unsigned rank) {
    hd_any_view_ view = {data, tag, extents, strides, item_bytes, rank};
    return view;
}

HD_INLINE_ hd_new_view_ hd_new_view_of_(void *place, size_t item_bytes, unsigned rank, unsigned is_strided) {
    hd_new_view_ view = {place, item_bytes, rank, is_strided};
    return view;
}

HD_INLINE_ hd_sizes_ hd_sizes_of_(HD_SIX_INDICES_) {
    hd_sizes_ sizes = {{i0, i1, i2, i3, i4, i5}};
    return sizes;
}

#define HD_ANY_VIEW_(view) \
    hd_any_view_of_((view).data, (view).tag_, (view).extents_, (view).strides_, sizeof *(view).data, HD_RANK_OF_(view))
#define HD_NEW_VIEW_(out) hd_new_view_of_((out), sizeof *(out)->data, HD_RANK_OF_(*(out)), HD_IS_STRIDED_(*(out)))
#define HD_SIZES_(...) hd_sizes_of_(HD_SIX_(HD_AS_INDEX_, 0, __VA_ARGS__))
#define HD_AS_IT_IS_(argument) argument

#define HD_ONE_FOR_EACH_(view, ...)                          \
    HD_REQUIRE_(HD_RANK_OF_(view) == HD_COUNT_(__VA_ARGS__), \
                "this needs one argument for each of the view's dimensions")
#define HD_SAME_RANK_(a, b) HD_REQUIRE_(HD_RANK_OF_(a) == HD_RANK_OF_(b), "this needs two views of one rank")
#define HD_COPIES_(to, from)                                                                      \
    HD_REQUIRE_(HD_IS_LIKE_(from, to) && !HD_POINTS_TO_((to).data, const __typeof__(*(to).data)), \
                "the views' elements need one type, and the first view's may not be const")

HD_API_ hd_status hd_view_create_(hd_new_view_ out, hd_queue *queue, hd_space space, const char *label,
                                  hd_sizes_ extents);
HD_API_ hd_status hd_view_wrap_(hd_new_view_ out, hd_queue *queue, const char *label, const void *data,
                                hd_sizes_ extents);
HD_API_ hd_status hd_view_mirror_(hd_new_view_ out, hd_queue *queue, hd_any_view_ model);
HD_API_ void hd_view_destroy_(hd_queue *queue, hd_new_view_ view);
HD_API_ hd_status hd_view_slice_(hd_new_view_ out, hd_any_view_ whole, hd_slice s0, hd_slice s1, hd_slice s2,
                                 hd_slice s3, hd_slice s4, hd_slice s5);
HD_API_ hd_status hd_view_permute_(hd_new_view_ out, hd_any_view_ whole, hd_sizes_ order);
HD_API_ hd_status hd_view_copy_(hd_queue *queue, hd_any_view_ to, hd_any_view_ from);
HD_API_ const char *hd_view_label_(hd_view_tag_ tag);

#endif
