/** @file
 * Reductions. `HD_SUM(float) total` declares a kernel's parameter of type `float *`. In the kernel it points to an
 * accumulator, which may hold other items' parts, so only combine into it: `*total += x`. The caller passes a pointer
 * into any memory, and the result overwrites what is there.
 */
#ifndef HEDDLE_REDUCTION_H
#define HEDDLE_REDUCTION_H

#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */

/** A sum of an integer type, `float`, `double` or a complex type. */
#define HD_SUM(T) HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_SUM_, T, 0))
/** A product of an integer type, `float` or `double`. */
#define HD_PRODUCT(T) HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_PRODUCT_, T, 0))
/** The least value, of those types. */
#define HD_MIN(T) HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_MIN_, T, 0))
/** The greatest. */
#define HD_MAX(T) HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_MAX_, T, 0))

/** `count` sums, which the kernel indexes. The caller passes room for all of them. */
#define HD_SUM_ARRAY(T, count) HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_SUM_ARRAY_, T, count))

/** The least value and where it is. `T` is a struct with a number `value` and an integer `index`. The least index wins
 * a tie, and NaN wins over every number. With no items, the index has all bits set.
 */
#define HD_ARGMIN(T) HD_REDUCTION_(T, HD_OF_PLACES_(HD_ARGMIN_, T))
/** The greatest value and where it is, by the rules of HD_ARGMIN. */
#define HD_ARGMAX(T) HD_REDUCTION_(T, HD_OF_PLACES_(HD_ARGMAX_, T))

/** hd_keep_min(accumulator, value, index): combines one candidate into an HD_ARGMIN. */
#define hd_keep_min(accumulator, number, place) HD_KEEP_(accumulator, number, place, <)
/** The same, into an HD_ARGMAX. */
#define hd_keep_max(accumulator, number, place) HD_KEEP_(accumulator, number, place, >)

/** A reduction of your own. `identity` names a `const T`, and `combine` a `void (T *into, const T *from)` that is
 * associative and commutative. Both are defined before the kernel.
 */
#define HD_REDUCE(T, identity, combine)                                                            \
    HD_REDUCTION_(T, HD_OF_NUMBERS_(HD_OWN_, T, 0), _Generic(&(identity), const T *: &(identity)), \
                  _Generic(&(combine), void (*)(T *, const T *): &(combine)))

/* heddle-cc reads these numbers, also from the bitcode in stored objects. */
enum { HD_SUM_, HD_PRODUCT_, HD_MIN_, HD_MAX_, HD_SUM_ARRAY_, HD_ARGMIN_, HD_ARGMAX_, HD_OWN_ };
enum { HD_NO_NUMBER_, HD_BOOLEAN_, HD_SIGNED_, HD_UNSIGNED_, HD_REAL_, HD_COMPLEX_ };

#if defined(__HEDDLE__) && !defined(__cplusplus)
/* A definition inherits its declaration's mark only if their texts differ. CUDA's headers make __annotate__ a macro. */
#define HD_REDUCTION_(T, ...) __attribute__((annotate("heddle_reduction " #__VA_ARGS__, __VA_ARGS__))) __typeof__(T) *
#else
#define HD_REDUCTION_(T, ...) T *
#endif

#define HD_ANY_(T) (*(__typeof__(T) *)0)
#define HD_NUMBER_(object) HD_KIND_OF_(object), sizeof(object)
#define HD_OF_NUMBERS_(operation, T, count) \
    operation, (long long)(count), sizeof(T), __alignof__(T), HD_NUMBER_(HD_ANY_(T)), 0, HD_NO_NUMBER_, 0, 0
#define HD_OF_PLACES_(operation, T)                                                            \
    operation, 0, sizeof(T), __alignof__(T), HD_NUMBER_(HD_ANY_(T).value), offsetof(T, value), \
        HD_NUMBER_(HD_ANY_(T).index), offsetof(T, index)

/* clang-format off */
#define HD_KIND_OF_(object)                                                                                        \
    _Generic(object, _Bool: HD_BOOLEAN_, char: (char)-1 < 0 ? HD_SIGNED_ : HD_UNSIGNED_, signed char: HD_SIGNED_,  \
             short: HD_SIGNED_, int: HD_SIGNED_, long: HD_SIGNED_, long long: HD_SIGNED_, __int128_t: HD_SIGNED_,  \
             unsigned char: HD_UNSIGNED_, unsigned short: HD_UNSIGNED_, unsigned: HD_UNSIGNED_,                    \
             unsigned long: HD_UNSIGNED_, unsigned long long: HD_UNSIGNED_, __uint128_t: HD_UNSIGNED_,             \
             float: HD_REAL_, double: HD_REAL_, float _Complex: HD_COMPLEX_, double _Complex: HD_COMPLEX_,         \
             default: HD_NO_NUMBER_)
/* clang-format on */

/* With -ffast-math there is no NaN to test for. */
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#define HD_LACKS_ORDER_(number) 0
#else
#define HD_LACKS_ORDER_(number) ((number) != (number))
#endif

#define HD_KEEP_(accumulator, number, place, beats)                                                  \
    do {                                                                                             \
        __typeof__(accumulator) hd_kept_ = (accumulator);                                            \
        __typeof__(hd_kept_->value) hd_new_ = (number), hd_old_ = hd_kept_->value;                   \
        __typeof__(hd_kept_->index) hd_place_ = (place);                                             \
        int hd_ties_ = (hd_new_ == hd_old_) | (HD_LACKS_ORDER_(hd_new_) & HD_LACKS_ORDER_(hd_old_)); \
        if (hd_ties_ ? (unsigned long long)hd_place_ < (unsigned long long)hd_kept_->index           \
                     : (hd_new_ beats hd_old_) | HD_LACKS_ORDER_(hd_new_))                           \
            hd_kept_->value = hd_new_, hd_kept_->index = hd_place_;                                  \
    } while (0)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
