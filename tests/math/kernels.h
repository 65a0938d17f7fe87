// The kernels of the math tests. Each file of them is built twice: for float, with SINGLE_PRECISION, and for double.
#pragma once

#include "functions.h"

#include <heddle.h>

// Both arrays are of the kernel's precision. They have a row for each argument or result, and a column for each item.
typedef void kernel(const void *in, void *out);

typedef enum { FLOAT, DOUBLE, PRECISION_COUNT } precision;

#define DECLARE(name) HD_KERNEL kernel name##_in_float, name##_in_double;
#define BOTH(name) {name##_in_float, name##_in_double}

#define DECLARE_REAL(name, ...) DECLARE(name)
REAL_FUNCTIONS(DECLARE_REAL)

DECLARE(complex_functions) // two rows for each
DECLARE(user_expressions)

// One item. For each of CONSTANT_ARGUMENTS, which it is also given as a table, it has a block of results for each way.
enum { ALL_CONSTANT, FIRST_CONSTANT, OTHERS_CONSTANT, WAY_COUNT };
DECLARE(constant_calls)

// The real functions, then the complex ones, then some through <tgmath.h>, built with other flags than -O2.
enum { EVERYTHING_COUNT = REAL_COUNT + 2 * (COMPLEX_COUNT + GENERIC_COUNT) };
DECLARE(everything_O0)
DECLARE(everything_fast)
