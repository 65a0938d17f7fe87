/** @file
 * Globals that kernels read and the host sets.
 */
#ifndef HEDDLE_CONSTANT_H
#define HEDDLE_CONSTANT_H

#include "queue.h"
#include <stddef.h>

/** @def HD_CONSTANT
 * Marks a global that kernels read. Each device has a value of its own, which starts as the initialiser's and changes
 * only by hd_constant_set. It may be `static` or `extern`.
 */
#if defined(__HEDDLE__) && !defined(__cplusplus)
/* `used` keeps one that only device code names. It means nothing on an extern declaration, and clang would say so. */
#define HD_CONSTANT                                                                               \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wignored-attributes\"") \
        __attribute__((__used__, __section__("heddle_constants"))) _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define HD_CONSTANT __attribute__((__unused__))
#else
#define HD_CONSTANT
#endif

HD_API_ hd_status hd_constant_set_(hd_queue *queue, const void *constant, const void *value, size_t bytes);

/** @def hd_constant_set
 * hd_constant_set(queue, &constant, &value): sets an HD_CONSTANT, or a member or element of one, on the queue's device,
 * and gives an hd_status. Launches queued before it see the old value, and later ones the new. `value` has the same
 * type, may be in any memory, and is read before the call returns. An array may also be given without the `&`, with a
 * pointer to as many elements.
 */
#ifdef __cplusplus
extern "C++" {
template <class T> hd_status hd_constant_set(hd_queue *queue, T *const &constant, const T *value) {
    return hd_constant_set_(queue, static_cast<void *>(constant), value, sizeof(T));
}
template <class T, size_t N> hd_status hd_constant_set(hd_queue *queue, T (&constant)[N], const T *const &value) {
    return hd_constant_set_(queue, static_cast<void *>(constant), value, sizeof constant);
}
template <class T, size_t N> hd_status hd_constant_set(hd_queue *queue, T (&constant)[N], const T (&value)[N]) {
    return hd_constant_set(queue, &constant, &value);
}
}
#else
#define hd_constant_set(queue, constant, ...)            \
    hd_constant_set_((queue), (constant), (__VA_ARGS__), \
                     HD_BYTES_TO_SET_(__typeof__(constant), __typeof__(__VA_ARGS__)))

#define HD_POINTEE_(type) __typeof__(**(type *)0)
#define HD_IS_ARRAY_(type) (!__builtin_types_compatible_p(type, HD_POINTEE_(type) *))
#define HD_BYTES_TO_SET_(to, from)                                                                      \
    (0 * sizeof(struct {                                                                                \
         _Static_assert(__builtin_types_compatible_p(HD_POINTEE_(to), HD_POINTEE_(from)) &&             \
                            (!HD_IS_ARRAY_(to) || !HD_IS_ARRAY_(from) || sizeof(to) == sizeof(from)),   \
                        "hd_constant_set needs a pointer to a value of the same type as the constant"); \
         _Static_assert(!__builtin_types_compatible_p(HD_POINTEE_(to) *, const HD_POINTEE_(to) *),      \
                        "hd_constant_set cannot set what is const");                                    \
         char checked_;                                                                                 \
     }) +                                                                                               \
     (HD_IS_ARRAY_(to) ? sizeof(to) : sizeof(HD_POINTEE_(to))))
#endif

#endif
