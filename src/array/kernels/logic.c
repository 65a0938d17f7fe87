// Comparisons, and the maps of bits. The host turns `a > b` into `b < a`.
#include "array/kernels/element.h"
#include "array/kernels/map.h"

// A count that is negative or too large shifts all bits out.
#define IS_SHIFT(count) ((uint64_t)(count) < BITS)

// clang-format off
#define EQUALITY(X) X(EQUAL, ALSO_SECOND, uint8_t, a == b) X(NOT_EQUAL, ALSO_SECOND, uint8_t, a != b)
#define ORDER(X) X(LESS, ALSO_EITHER, uint8_t, a < b) X(LESS_EQUAL, ALSO_EITHER, uint8_t, a <= b)
#define BITWISE(X)                                                                          \
    X(BITWISE_AND, ALSO_SECOND, element, a & b) X(BITWISE_OR, ALSO_SECOND, element, a | b) \
    X(BITWISE_XOR, ALSO_SECOND, element, a ^ b)

#if IS_BOOL
#define MAPS(X) EQUALITY(X) ORDER(X) BITWISE(X)
#elif IS_SIGNED
#define MAPS(X)                                                                      \
    EQUALITY(X) ORDER(X) BITWISE(X)                                                  \
    X(BITWISE_LEFT_SHIFT, ALSO_SECOND, element, IS_SHIFT(b) ? (wrapping)a << b : 0) \
    X(BITWISE_RIGHT_SHIFT, ALSO_SECOND, element, a >> (IS_SHIFT(b) ? b : BITS - 1))
#elif IS_UNSIGNED
#define MAPS(X) ORDER(X) X(BITWISE_RIGHT_SHIFT, ALSO_SECOND, element, IS_SHIFT(b) ? a >> b : 0)
#elif IS_FLOAT
#define MAPS(X) EQUALITY(X) ORDER(X)
#else
#define MAPS(X) EQUALITY(X)
#endif
// clang-format on

MAP_TABLE(hd_logic_, MAPS);
