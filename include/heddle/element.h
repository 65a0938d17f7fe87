/** @file
 * How the type-generic algorithms name the type of an array's items. Nothing here is for direct use.
 */
#ifndef HEDDLE_ELEMENT_H
#define HEDDLE_ELEMENT_H

#include <stdbool.h>

/** The low byte is the size, and the next the kind. The numbers never change. */
typedef enum hd_element_ {
    HD_U8_ = 0x001,
    HD_U16_ = 0x002,
    HD_U32_ = 0x004,
    HD_U64_ = 0x008,
    HD_I8_ = 0x101,
    HD_I16_ = 0x102,
    HD_I32_ = 0x104,
    HD_I64_ = 0x108,
    HD_F16_ = 0x202,
    HD_F32_ = 0x204,
    HD_F64_ = 0x208,
    HD_BOOL_ = 0x301
} hd_element_;

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 hd_half_;
#define HD_FOR_HALF_(X) X(hd_half_, HD_F16_)
#else
#define HD_FOR_HALF_(X)
#endif

/* clang-format off */
#define HD_FOR_ELEMENTS_(X)                                                                                 \
    X(bool, HD_BOOL_) X(char, '\xff' < 0 ? HD_I8_ : HD_U8_) X(signed char, HD_I8_) X(unsigned char, HD_U8_) \
    X(short, HD_I16_) X(unsigned short, HD_U16_) X(int, HD_I32_) X(unsigned, HD_U32_)                       \
    X(long, HD_I64_) X(unsigned long, HD_U64_) X(long long, HD_I64_) X(unsigned long long, HD_U64_)         \
    HD_FOR_HALF_(X) X(float, HD_F32_) X(double, HD_F64_)
/* clang-format on */

/* By way of an array, since GNU C gives `void` a size. g++ would read that as a subscript. */
#ifdef __cplusplus
#define HD_SIZE_OF_ITEM_(pointer) sizeof(*(pointer))
#else
#define HD_SIZE_OF_ITEM_(pointer) sizeof(__typeof__ (*(pointer))[1])
#endif

/** @def HD_ELEMENT_OF_
 * The hd_element_ of what a pointer points to. The pointer is not evaluated.
 */
#ifdef __cplusplus
#define HD_ELEMENT_OVERLOAD_(type, element) \
    inline hd_element_ hd_element_of_(const type *) { return element; }
extern "C++" {
HD_FOR_ELEMENTS_(HD_ELEMENT_OVERLOAD_)
}
#define HD_ELEMENT_OF_(pointer) hd_element_of_(static_cast<decltype(+(pointer))>(nullptr))
#else
#define HD_ELEMENT_CASE_(type, element) , type : (hd_element_)(element)
#define HD_ELEMENT_OF_(pointer) _Generic(*(__typeof__(*(pointer)) *)0 HD_FOR_ELEMENTS_(HD_ELEMENT_CASE_))
#endif

#endif
