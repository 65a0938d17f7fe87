// All of C's math in one kernel, which is built with several sets of flags. VARIANT names the set.
#include "expressions.h"

#include <tgmath.h>

#define STORE(name, arity, expression, ...) RESULT(row++) = (real)(expression);
#define NAMED(name) IN_PRECISION(name)

HD_KERNEL void NAMED(VARIANT)(const void *in, void *out) {
    real x = ARGUMENT(0), y = ARGUMENT(1), z = ARGUMENT(2);
    complex_number u = __builtin_complex(x, y), v = __builtin_complex(z, ARGUMENT(3));
    size_t row = 0;
    REAL_FUNCTIONS(STORE)
    COMPLEX_FUNCTIONS(STORE_COMPLEX)
    GENERIC_CALLS(STORE_COMPLEX)
}
