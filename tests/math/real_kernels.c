// A kernel for each real function, as plain as a user's, so that it is vectorised and packed as theirs is.
#include "expressions.h"

#define ARGUMENTS_1 real x = ARGUMENT(0)
#define ARGUMENTS_2 ARGUMENTS_1, y = ARGUMENT(1)
#define ARGUMENTS_3 ARGUMENTS_2, z = ARGUMENT(2)

#define DEFINE(name, arity, expression, ...)                       \
    HD_KERNEL void IN_PRECISION(name)(const void *in, void *out) { \
        ARGUMENTS_##arity;                                         \
        RESULT(0) = (real)(expression);                            \
    }

REAL_FUNCTIONS(DEFINE)
