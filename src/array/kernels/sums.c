// Sums, differences and products of two operands. They stand alone since a driver compiles a file whole, and a first
// result is most often one of these.
#include "array/kernels/element.h"
#include "array/kernels/map.h"

// clang-format off
#define SUMS_AND_PRODUCTS(X) X(ADD, ALSO_SECOND, element, plus(a, b)) X(MULTIPLY, ALSO_SECOND, element, times(a, b))

#if IS_BOOL
#define MAPS(X) SUMS_AND_PRODUCTS(X)
#else
#define MAPS(X) SUMS_AND_PRODUCTS(X) X(SUBTRACT, ALSO_EITHER, element, (wrapping)a - (wrapping)b)
#endif
// clang-format on

MAP_TABLE(hd_sums_, MAPS);
