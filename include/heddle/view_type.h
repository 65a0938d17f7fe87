/** @file
 * The types of views. A view is a labelled array of 1 to 6 dimensions, and is passed by value. Its layout never
 * changes, and does not depend on --checked.
 */
#ifndef HEDDLE_VIEW_TYPE_H
#define HEDDLE_VIEW_TYPE_H

#include <stddef.h>
#include <stdint.h>

/** A view whose last index steps to the next element, as in C's arrays. `data` points to its first element. Each use
 * makes a new type, so give it a name with typedef.
 */
#define HD_VIEW(T, rank) HD_VIEW_OF_KIND_(T, rank, 1)

/** A view with any steps, such as a column or a transpose. Its last index costs a multiplication. */
#define HD_STRIDED_VIEW(T, rank) HD_VIEW_OF_KIND_(T, rank, 2)

enum { HD_MOST_RANK_ = 6, HD_VIEW_MARK_ = 0xb1e3 };

typedef struct hd_view_tag_ {
    uint32_t label; /* a number, since kernels cannot read the host's text */
    uint8_t space, owns_data;
    uint16_t mark; /* by which a launch's check tells a view's pointer from any other */
} hd_view_tag_;

#ifdef __cplusplus
#define HD_ASSERT_ static_assert
#else
#define HD_ASSERT_ _Static_assert
#endif

#define HD_VIEW_OF_KIND_(T, rank, kind)                                              \
    struct {                                                                         \
        HD_ASSERT_((rank) >= 1 && (rank) <= 6, "a view has from 1 to 6 dimensions"); \
        __typeof__(T) *data;                                                         \
        union {                                                                      \
            hd_view_tag_ tag_;                                                       \
            char kind_[kind]; /* only its size is used */                            \
        };                                                                           \
        size_t extents_[rank];                                                       \
        ptrdiff_t strides_[rank];                                                    \
    }

#define HD_RANK_OF_(view) ((unsigned)(sizeof((view).extents_) / sizeof(size_t)))
#define HD_IS_STRIDED_(view) (sizeof((view).kind_) == 2)

/* An expression that compiles only if the constant condition holds. */
#ifdef __cplusplus
#define HD_REQUIRE_(condition, message) \
    (void)[] { static_assert(condition, message); }
#else
#define HD_REQUIRE_(condition, message)     \
    (void)sizeof(struct {                   \
        _Static_assert(condition, message); \
        char checked_;                      \
    })
#endif

/** Shared types, such as hd_view2_f64 and hd_const_view2_f64. */
#define HD_VIEWS_OF_RANK_(T, name, rank)             \
    typedef HD_VIEW(T, rank) hd_view##rank##_##name; \
    typedef HD_VIEW(const T, rank) hd_const_view##rank##_##name;
/* clang-format off */
#define HD_VIEWS_OF_(T, name)                                                                 \
    HD_VIEWS_OF_RANK_(T, name, 1) HD_VIEWS_OF_RANK_(T, name, 2) HD_VIEWS_OF_RANK_(T, name, 3) \
    HD_VIEWS_OF_RANK_(T, name, 4) HD_VIEWS_OF_RANK_(T, name, 5) HD_VIEWS_OF_RANK_(T, name, 6)
/* clang-format on */
HD_VIEWS_OF_(float, f32)
HD_VIEWS_OF_(double, f64)
HD_VIEWS_OF_(int32_t, i32)
HD_VIEWS_OF_(int64_t, i64)
HD_VIEWS_OF_(uint8_t, u8)
HD_VIEWS_OF_(uint32_t, u32)
HD_VIEWS_OF_(uint64_t, u64)

#endif
