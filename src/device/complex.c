// What clang calls for `*` and `/` of complex numbers, with the infinities of C's Annex G.
#include <float.h>
#include <stdint.h>

#define REAL float
#define BITS uint32_t
#define LIMIT(name) FLT_##name
#define SUFFIXED(name) name##f
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#include "complex_arithmetic.h"

#define REAL double
#define BITS uint64_t
#define LIMIT(name) DBL_##name
#define SUFFIXED(name) name
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#include "complex_arithmetic.h"
