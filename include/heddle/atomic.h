/** @file
 * Atomics and fences. The atomics are relaxed and device-wide, work on global and local memory, and give the old value.
 * They take pointers to 32- and 64-bit integers and, except for the bitwise ones, to `float` and `double`. They also
 * work in host code that is C, under gcc and clang.
 */
#ifndef HEDDLE_ATOMIC_H
#define HEDDLE_ATOMIC_H

#include "generic.h"
#include "kernel.h"

/** Orders the item's accesses before it and after it, as all items of the device see them. */
HD_API_ HD_KERNEL_SIDE_ void hd_fence(void);

/** The same, as the items of its group see them. */
HD_API_ HD_KERNEL_SIDE_ void hd_group_fence(void);

#if defined(__GNUC__) && !defined(__cplusplus)

/** Changes nothing. */
#define hd_atomic_load(pointer) HD_BY_TYPE_(hd_atomic_load, *(pointer))(pointer)
/** Stores `value`. */
#define hd_atomic_store(pointer, value) HD_BY_TYPE_(hd_atomic_exchange, *(pointer))(pointer, value)
/** Likewise. */
#define hd_atomic_exchange(pointer, value) HD_BY_TYPE_(hd_atomic_exchange, *(pointer))(pointer, value)
/** Integers wrap around. */
#define hd_atomic_add(pointer, value) HD_BY_TYPE_(hd_atomic_add, *(pointer))(pointer, value)
/** As `&=`. */
#define hd_atomic_and(pointer, value) HD_BY_INTEGER_(hd_atomic_and, *(pointer))(pointer, value)
/** As `|=`. */
#define hd_atomic_or(pointer, value) HD_BY_INTEGER_(hd_atomic_or, *(pointer))(pointer, value)
/** As `^=`. */
#define hd_atomic_xor(pointer, value) HD_BY_INTEGER_(hd_atomic_xor, *(pointer))(pointer, value)

/** Keeps the lesser. As fmin does, it passes over a NaN, and takes -0.0 as less than 0.0. */
#define hd_atomic_min(pointer, value) HD_BY_TYPE_(hd_atomic_min, *(pointer))(pointer, value)
/** Keeps the greater, by the rules of hd_atomic_min. */
#define hd_atomic_max(pointer, value) HD_BY_TYPE_(hd_atomic_max, *(pointer))(pointer, value)

/** Stores `desired` if the old value has the bits of `expected`. */
#define hd_atomic_cas(pointer, expected, desired) HD_BY_TYPE_(hd_atomic_cas, *(pointer))(pointer, expected, desired)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define HD_ATOMIC_ static inline __attribute__((__always_inline__, __artificial__, __unused__))

#define HD_ATOMIC_BUILTIN_(type, name, builtin) \
    HD_ATOMIC_ type name(volatile void *at, type value) { return builtin((type *)at, value, __ATOMIC_RELAXED); }

#define HD_ATOMIC_LOOP_(type, suffix, name, changes, changed)                                               \
    HD_ATOMIC_ type name##suffix(volatile void *at, type value) {                                           \
        type old = hd_atomic_load##suffix(at), next;                                                        \
        do next = (changed);                                                                                \
        while ((changes) &&                                                                                 \
               !__atomic_compare_exchange((type *)at, &old, &next, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                                         \
    }

#define HD_ATOMICS_OF_ANY_(type, suffix)                                                                   \
    HD_ATOMIC_ type hd_atomic_load##suffix(const volatile void *at) {                                      \
        type old;                                                                                          \
        __atomic_load((const type *)at, &old, __ATOMIC_RELAXED);                                           \
        return old;                                                                                        \
    }                                                                                                      \
    HD_ATOMIC_ type hd_atomic_exchange##suffix(volatile void *at, type value) {                            \
        type old;                                                                                          \
        __atomic_exchange((type *)at, &value, &old, __ATOMIC_RELAXED);                                     \
        return old;                                                                                        \
    }                                                                                                      \
    HD_ATOMIC_ type hd_atomic_cas##suffix(volatile void *at, type expected, type desired) {                \
        __atomic_compare_exchange((type *)at, &expected, &desired, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected;                                                                                   \
    }

#ifdef __clang__
#define HD_ATOMIC_EXTREMES_(type, suffix)                               \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_min##suffix, __atomic_fetch_min) \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_max##suffix, __atomic_fetch_max)
#else
#define HD_ATOMIC_EXTREMES_(type, suffix)                            \
    HD_ATOMIC_LOOP_(type, suffix, hd_atomic_min, value < old, value) \
    HD_ATOMIC_LOOP_(type, suffix, hd_atomic_max, value > old, value)
#endif

#ifdef __HEDDLE__
#define HD_ATOMIC_REAL_SUM_(type, suffix) HD_ATOMIC_BUILTIN_(type, hd_atomic_add##suffix, __atomic_fetch_add)
#else
#define HD_ATOMIC_REAL_SUM_(type, suffix) HD_ATOMIC_LOOP_(type, suffix, hd_atomic_add, 1, old + value)
#endif

/* Of numbers that are in order. -ffast-math may take away the signs of zeros, as it does elsewhere. */
#define HD_PRECEDES_(a, b) ((a) < (b) || ((a) <= (b) && __builtin_signbit(a) && !__builtin_signbit(b)))
#define HD_IS_NAN_(a) (!((a) <= (a)))

#define HD_ATOMICS_OF_INTEGER_(type, suffix)                            \
    HD_ATOMICS_OF_ANY_(type, suffix)                                    \
    HD_ATOMIC_EXTREMES_(type, suffix)                                   \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_add##suffix, __atomic_fetch_add) \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_and##suffix, __atomic_fetch_and) \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_or##suffix, __atomic_fetch_or)   \
    HD_ATOMIC_BUILTIN_(type, hd_atomic_xor##suffix, __atomic_fetch_xor)

#define HD_ATOMICS_OF_REAL_(type, suffix)                                                            \
    HD_ATOMICS_OF_ANY_(type, suffix)                                                                 \
    HD_ATOMIC_REAL_SUM_(type, suffix)                                                                \
    HD_ATOMIC_LOOP_(type, suffix, hd_atomic_min, HD_IS_NAN_(old) || HD_PRECEDES_(value, old), value) \
    HD_ATOMIC_LOOP_(type, suffix, hd_atomic_max, HD_IS_NAN_(old) || HD_PRECEDES_(old, value), value)
/* NOLINTEND(bugprone-macro-parentheses) */

/* `volatile` adds nothing to an atomic, and would keep a GPU from seeing which memory it is in. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcast-qual"
HD_FOR_INTEGERS_(HD_ATOMICS_OF_INTEGER_)
HD_FOR_REALS_(HD_ATOMICS_OF_REAL_)
#pragma GCC diagnostic pop

#endif

#endif
