/** @file
 * Using a view, on the host and in kernels. These macros evaluate the view more than once, and all else once.
 */
#ifndef HEDDLE_VIEW_ACCESS_H
#define HEDDLE_VIEW_ACCESS_H

#include "kernel.h"
#include "launch.h"
#include "memory.h"
#include "view_type.h"

/** hd_at(view, indices...): the element, as an lvalue. There is one integer for each dimension. */
#define hd_at(view, ...)                                                       \
    (*(HD_REQUIRE_(HD_RANK_OF_(view) == HD_COUNT_(__VA_ARGS__),                \
                   "hd_at needs one index for each of the view's dimensions"), \
       (view).data + HD_OFFSET_(view, HD_COUNT_(__VA_ARGS__), HD_SIX_(HD_AS_INDEX_, 0, __VA_ARGS__))))

/** The number of elements in a dimension; 1 past the view's dimensions. */
#define hd_extent(view, dimension) hd_extent_((view).extents_, HD_RANK_OF_(view), (dimension))

/** How many elements lie from one index of a dimension to the next, as a `ptrdiff_t`; 0 past the view's dimensions. */
#define hd_stride(view, dimension) hd_stride_((view).strides_, HD_RANK_OF_(view), (dimension))

/** A range with an item for each element. Its dimension 0 is the view's last, 1 the one before, and 2 all the rest. */
#define hd_range_of(view) hd_interior_of(view, 0)

/** The same without `margin` elements at both ends of each dimension. It is empty if that leaves none. */
#define hd_interior_of(view, margin) hd_interior_of_((view).extents_, HD_RANK_OF_(view), (margin))

/** In a kernel on hd_interior_of(view, margin): this item's index in a dimension of the view. */
#define hd_index_in(view, dimension, margin) hd_index_in_((view).extents_, HD_RANK_OF_(view), (dimension), (margin))

/** @def hd_view_cast
 * hd_view_cast(type, view): the view as another type of its rank. It may add `const`, and make a view strided. It
 * evaluates the view once.
 */
#define HD_CASTS_(to, from)                                                                                        \
    HD_REQUIRE_(HD_RANK_OF_(to) == HD_RANK_OF_(from), "hd_view_cast needs two views of one rank"),                 \
        HD_REQUIRE_(HD_IS_STRIDED_(to) || !HD_IS_STRIDED_(from), "only hd_view_slice makes a strided view plain"), \
        HD_SHARES_(to, from)

/* A debugger steps over these, and heddle-cc then sees their constant arguments at -O0 too. */
#ifdef __clang__
#define HD_INLINE_ static inline __attribute__((__always_inline__, __unused__, __nodebug__))
#else
#define HD_INLINE_ static inline __attribute__((__always_inline__, __unused__, __artificial__))
#endif

#ifdef __cplusplus
extern "C++" {
template <class To, class From> To hd_view_cast_(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}
template <class A, class B> struct hd_is_same_ {
    static const bool value = false;
};
template <class A> struct hd_is_same_<A, A> {
    static const bool value = true;
};
}
#define hd_view_cast(type, view) (HD_CASTS_(*(type *)0, view), hd_view_cast_<type>(view))
#define HD_POINTS_TO_(pointer, ...) hd_is_same_<decltype(+(pointer)), __VA_ARGS__ *>::value
#else
#define hd_view_cast(type, view)                              \
    (HD_CASTS_(*(type *)0, view), ((union {                   \
                                      __typeof__(view) from_; \
                                      type to_;               \
                                  }){(view)})                 \
                                      .to_)
#define HD_POINTS_TO_(pointer, ...) _Generic(pointer, __VA_ARGS__ *: 1, default: 0)
#endif

/* Whether `view` has the elements of `model`, or those with `const`. */
#define HD_IS_LIKE_(view, model)                              \
    (HD_POINTS_TO_((view).data, __typeof__(*(model).data)) || \
     HD_POINTS_TO_((view).data, const __typeof__(*(model).data)))
#define HD_SHARES_(to, from) \
    HD_REQUIRE_(HD_IS_LIKE_(to, from), "the views' elements need one type, and a const must stay")

/* More than six count as seven, which no view has. */
#define HD_COUNT_(...) HD_THIRTEENTH_(__VA_ARGS__, 7, 7, 7, 7, 7, 7, 6, 5, 4, 3, 2, 1, ~)
#define HD_THIRTEENTH_(a, b, c, d, e, f, g, h, i, j, k, l, count, ...) count
#define HD_SIX_(as, filler, ...) HD_FIRST_SIX_(as, __VA_ARGS__, filler, filler, filler, filler, filler, ~)
#define HD_FIRST_SIX_(as, a, b, c, d, e, f, ...) as(a), as(b), as(c), as(d), as(e), as(f)

/* Only an integer can be shifted. */
#define HD_AS_INDEX_(index) (ptrdiff_t)((index) >> 0)
#define HD_SIX_INDICES_ ptrdiff_t i0, ptrdiff_t i1, ptrdiff_t i2, ptrdiff_t i3, ptrdiff_t i4, ptrdiff_t i5

HD_INLINE_ size_t hd_extent_(const size_t *extents, unsigned rank, size_t dimension) {
    return dimension < rank ? extents[dimension] : 1;
}

HD_INLINE_ ptrdiff_t hd_stride_(const ptrdiff_t *strides, unsigned rank, size_t dimension) {
    return dimension < rank ? strides[dimension] : 0;
}

/* Written out, so that no optimiser has a loop to unroll. */
HD_INLINE_ ptrdiff_t hd_offset_(const ptrdiff_t *strides, int is_strided, unsigned rank, HD_SIX_INDICES_) {
#define HD_TERM_(d) i##d *(rank == (d) + 1 && !is_strided ? 1 : hd_stride_(strides, rank, d))
    return HD_TERM_(0) + HD_TERM_(1) + HD_TERM_(2) + HD_TERM_(3) + HD_TERM_(4) + HD_TERM_(5);
#undef HD_TERM_
}

HD_INLINE_ size_t hd_inner_extent_(const size_t *extents, unsigned rank, size_t dimension, size_t margin) {
    if (dimension >= rank) return 1;
    return extents[dimension] / 2 < margin ? 0 : extents[dimension] - 2 * margin;
}

/* How many items of the range's dimension 2 one index spans. */
HD_INLINE_ size_t hd_folded_items_(const size_t *extents, unsigned rank, size_t first, size_t margin) {
#define HD_FACTOR_(d) ((d) >= first && (d) + 2 < rank ? hd_inner_extent_(extents, rank, d, margin) : 1)
    return HD_FACTOR_(0) * HD_FACTOR_(1) * HD_FACTOR_(2) * HD_FACTOR_(3);
#undef HD_FACTOR_
}

HD_INLINE_ hd_shape hd_interior_of_(const size_t *extents, unsigned rank, size_t margin) {
    return hd_range(hd_inner_extent_(extents, rank, rank - 1, margin),
                    hd_inner_extent_(extents, rank, rank - 2, margin), hd_folded_items_(extents, rank, 0, margin));
}

HD_INLINE_ size_t hd_index_in_(const size_t *extents, unsigned rank, size_t dimension, size_t margin) {
    if (dimension >= rank) return 0;
    /* NOLINTBEGIN(clang-analyzer-core.DivideZero): an empty range has no item */
    if (dimension + 2 >= rank) return margin + hd_global_id(dimension + 1 == rank ? 0 : 1);
    size_t index = hd_global_id(2) / hd_folded_items_(extents, rank, dimension + 1, margin);
    return margin + (dimension ? index % hd_inner_extent_(extents, rank, dimension, margin) : index);
    /* NOLINTEND(clang-analyzer-core.DivideZero) */
}

/* In a kernel heddle-cc records this as it does a failed assertion. `what` has the label, and from bits 32 and 40 on
 * the space and the rank.
 */
HD_API_ __attribute__((__noreturn__, __cold__)) void hd_view_fault_(const char *file, unsigned line, uint64_t what,
                                                                    HD_SIX_INDICES_, size_t e0, size_t e1, size_t e2,
                                                                    size_t e3, size_t e4, size_t e5);

#ifdef HD_CHECKED
#ifdef HD_DEVICE_PASS
#define HD_OUT_OF_REACH_ HD_PLAIN
#else
#define HD_OUT_OF_REACH_ HD_DEVICE
#endif

HD_INLINE_ ptrdiff_t hd_checked_offset_(const char *file, unsigned line, hd_view_tag_ tag, const size_t *extents,
                                        const ptrdiff_t *strides, int is_strided, unsigned rank, HD_SIX_INDICES_) {
#define HD_E_(d) hd_extent_(extents, rank, d)
#define HD_OUT_(d) (unsigned)((size_t)i##d >= HD_E_(d))
    if ((tag.space == HD_OUT_OF_REACH_) | HD_OUT_(0) | HD_OUT_(1) | HD_OUT_(2) | HD_OUT_(3) | HD_OUT_(4) | HD_OUT_(5))
        hd_view_fault_(file, line, tag.label | (uint64_t)tag.space << 32 | (uint64_t)rank << 40, i0, i1, i2, i3, i4, i5,
                       HD_E_(0), HD_E_(1), HD_E_(2), HD_E_(3), HD_E_(4), HD_E_(5));
#undef HD_OUT_
#undef HD_E_
    return hd_offset_(strides, is_strided, rank, i0, i1, i2, i3, i4, i5);
}

#define HD_OFFSET_(view, ...)                                                                                   \
    hd_checked_offset_(__FILE__, __LINE__, (view).tag_, (view).extents_, (view).strides_, HD_IS_STRIDED_(view), \
                       __VA_ARGS__)
#else
#define HD_OFFSET_(view, ...) hd_offset_((view).strides_, HD_IS_STRIDED_(view), __VA_ARGS__)
#endif

#endif
