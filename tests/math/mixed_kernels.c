// Kernels with many results, which are compared with each other and not with MPFR.
#include "expressions.h"

#include <heddle/random.h>

HD_KERNEL void IN_PRECISION(complex_functions)(const void *in, void *out) {
    complex_number u = __builtin_complex(ARGUMENT(0), ARGUMENT(1)), v = __builtin_complex(ARGUMENT(2), ARGUMENT(3));
    size_t row = 0;
    COMPLEX_FUNCTIONS(STORE_COMPLEX)
}

#define STORE(name, expression) RESULT(row++) = (expression);

HD_KERNEL void IN_PRECISION(user_expressions)(const void *in, void *out) {
    real x = ARGUMENT(0), y = ARGUMENT(1), z = ARGUMENT(2), w = ARGUMENT(3);
    hd_random generator = hd_random_at(0x0123456789abcdef, hd_global_id(0) << 20, hd_global_id(0));
    size_t row = 0;
    USER_EXPRESSIONS(STORE)
}

// A function of one argument has only the first way.
#define CALL_1(expression) *result++ = 0;
#define CALL_2(expression) *result++ = (real)(expression);
#define CALL_3 CALL_2
#define CALL_ANY(name, arity, expression, ...) CALL_2(expression)
#define CALL_BINARY(name, arity, expression, ...) CALL_##arity(expression)

#define WAY(CALL, first, second, third)              \
    {                                                \
        const real x = first, y = second, z = third; \
        REAL_FUNCTIONS(CALL)                         \
    }

#define ALL_WAYS(first, second, third)          \
    WAY(CALL_ANY, first, second, third)         \
    WAY(CALL_BINARY, first, given[1], given[2]) \
    WAY(CALL_BINARY, given[0], second, third)   \
    given += 3;

// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity): it is a table
HD_KERNEL void IN_PRECISION(constant_calls)(const void *in, void *out) {
    const real *given = in;
    real *result = out;
    CONSTANT_ARGUMENTS(ALL_WAYS)
}
