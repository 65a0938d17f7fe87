// The elementwise operations, for the library and for the Python module: X(OPERATION, name, rules, what it gives).
#pragma once

enum {
    COMMUTES = 1 << 0,
    IGNORES_SIGN = 1 << 1, // the signed dtype's kernel serves the unsigned one
    TAKES_FLOATS = 1 << 2, // integers are converted
    TAKES_BOOLS = 1 << 3,  // everything is converted
    GIVES_BOOLS = 1 << 4,
    KEEPS_OTHERS = 1 << 5, // a dtype that has no kernel keeps its values
    COMPARES = GIVES_BOOLS | 1 << 6,
};

// clang-format off
#define HD_FOR_UNARY_OPERATIONS(X)                                                          \
    X(ABS, abs, KEEPS_OTHERS, "The absolute value")                                         \
    X(ACOS, acos, TAKES_FLOATS, "The inverse cosine")                                       \
    X(ACOSH, acosh, TAKES_FLOATS, "The inverse hyperbolic cosine")                          \
    X(ASIN, asin, TAKES_FLOATS, "The inverse sine")                                         \
    X(ASINH, asinh, TAKES_FLOATS, "The inverse hyperbolic sine")                            \
    X(ATAN, atan, TAKES_FLOATS, "The inverse tangent")                                      \
    X(ATANH, atanh, TAKES_FLOATS, "The inverse hyperbolic tangent")                         \
    X(BITWISE_INVERT, bitwise_invert, IGNORES_SIGN, "`~x`")                                 \
    X(CEIL, ceil, KEEPS_OTHERS, "The least whole number that is no less")                   \
    X(CONJ, conj, KEEPS_OTHERS, "The complex conjugate")                                    \
    X(COS, cos, TAKES_FLOATS, "The cosine")                                                 \
    X(COSH, cosh, TAKES_FLOATS, "The hyperbolic cosine")                                    \
    X(EXP, exp, TAKES_FLOATS, "The exponential")                                            \
    X(EXPM1, expm1, TAKES_FLOATS, "`exp(x) - 1`, accurate near 0")                          \
    X(FLOOR, floor, KEEPS_OTHERS, "The greatest whole number that is no greater")           \
    X(IMAG, imag, 0, "The imaginary part")                                                  \
    X(ISFINITE, isfinite, GIVES_BOOLS, "Whether it is neither infinite nor NaN")            \
    X(ISINF, isinf, GIVES_BOOLS, "Whether it is infinite")                                  \
    X(ISNAN, isnan, GIVES_BOOLS, "Whether it is NaN")                                       \
    X(LOG, log, TAKES_FLOATS, "The natural logarithm")                                      \
    X(LOG10, log10, TAKES_FLOATS, "The logarithm to base 10")                               \
    X(LOG1P, log1p, TAKES_FLOATS, "`log(1 + x)`, accurate near 0")                          \
    X(LOG2, log2, TAKES_FLOATS, "The logarithm to base 2")                                  \
    X(LOGICAL_NOT, logical_not, TAKES_BOOLS, "Whether it is 0")                             \
    X(NEGATIVE, negative, IGNORES_SIGN, "`-x`")                                             \
    X(POSITIVE, positive, KEEPS_OTHERS, "`+x`")                                             \
    X(REAL, real, 0, "The real part")                                                       \
    X(RECIPROCAL, reciprocal, TAKES_FLOATS, "`1 / x`")                                      \
    X(ROUND, round, KEEPS_OTHERS, "The nearest whole number, or of two the even one")       \
    X(SIGN, sign, 0, "`x / abs(x)`, or 0")                                                  \
    X(SIGNBIT, signbit, TAKES_FLOATS | GIVES_BOOLS, "Whether the sign bit is set")          \
    X(SIN, sin, TAKES_FLOATS, "The sine")                                                   \
    X(SINH, sinh, TAKES_FLOATS, "The hyperbolic sine")                                      \
    X(SQRT, sqrt, TAKES_FLOATS, "The square root")                                          \
    X(SQUARE, square, IGNORES_SIGN, "`x * x`")                                              \
    X(TAN, tan, TAKES_FLOATS, "The tangent")                                                \
    X(TANH, tanh, TAKES_FLOATS, "The hyperbolic tangent")                                   \
    X(TRUNC, trunc, KEEPS_OTHERS, "The whole part")

#define HD_FOR_BINARY_OPERATIONS(X)                                                         \
    X(ADD, add, COMMUTES | IGNORES_SIGN, "`x1 + x2`")                                       \
    X(ATAN2, atan2, TAKES_FLOATS, "The angle of the point `(x2, x1)`")                      \
    X(BITWISE_AND, bitwise_and, COMMUTES | IGNORES_SIGN, "`x1 & x2`")                       \
    X(BITWISE_LEFT_SHIFT, bitwise_left_shift, IGNORES_SIGN, "`x1 << x2`")                   \
    X(BITWISE_OR, bitwise_or, COMMUTES | IGNORES_SIGN, "`x1 | x2`")                         \
    X(BITWISE_RIGHT_SHIFT, bitwise_right_shift, 0, "`x1 >> x2`")                            \
    X(BITWISE_XOR, bitwise_xor, COMMUTES | IGNORES_SIGN, "`x1 ^ x2`")                       \
    X(COPYSIGN, copysign, TAKES_FLOATS, "`x1` with the sign of `x2`")                       \
    X(DIVIDE, divide, TAKES_FLOATS, "`x1 / x2`")                                            \
    X(EQUAL, equal, COMMUTES | IGNORES_SIGN | COMPARES, "`x1 == x2`")                       \
    X(FLOOR_DIVIDE, floor_divide, 0, "`x1 // x2`")                                          \
    X(GREATER, greater, COMPARES, "`x1 > x2`")                                              \
    X(GREATER_EQUAL, greater_equal, COMPARES, "`x1 >= x2`")                                 \
    X(HYPOT, hypot, TAKES_FLOATS, "`sqrt(x1**2 + x2**2)`, with no overflow on the way")     \
    X(LESS, less, COMPARES, "`x1 < x2`")                                                    \
    X(LESS_EQUAL, less_equal, COMPARES, "`x1 <= x2`")                                       \
    X(LOGADDEXP, logaddexp, TAKES_FLOATS, "`log(exp(x1) + exp(x2))`, with no overflow")     \
    X(LOGICAL_AND, logical_and, COMMUTES | TAKES_BOOLS, "Whether both are not 0")           \
    X(LOGICAL_OR, logical_or, COMMUTES | TAKES_BOOLS, "Whether either is not 0")            \
    X(LOGICAL_XOR, logical_xor, COMMUTES | TAKES_BOOLS, "Whether just one is not 0")        \
    X(MAXIMUM, maximum, COMMUTES, "The greater, or NaN")                                    \
    X(MINIMUM, minimum, COMMUTES, "The lesser, or NaN")                                     \
    X(MULTIPLY, multiply, COMMUTES | IGNORES_SIGN, "`x1 * x2`")                             \
    X(NEXTAFTER, nextafter, TAKES_FLOATS, "The next number from `x1` towards `x2`")         \
    X(NOT_EQUAL, not_equal, COMMUTES | IGNORES_SIGN | COMPARES, "`x1 != x2`")               \
    X(POW, pow, 0, "`x1 ** x2`")                                                            \
    X(REMAINDER, remainder, 0, "`x1 % x2`, with the sign of `x2`")                          \
    X(SUBTRACT, subtract, IGNORES_SIGN, "`x1 - x2`")
// clang-format on
