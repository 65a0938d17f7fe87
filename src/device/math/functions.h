// The library's functions that its other files build on.
#pragma once

#include "device/math/real.h"

real NAME(exp)(real x), NAME(expm1)(real x), NAME(log)(real x), NAME(log1p)(real x);
real NAME(sin)(real x), NAME(cos)(real x), NAME(tan)(real x), NAME(sinpi)(real x), NAME(cospi)(real x);
real NAME(asin)(real x), NAME(acos)(real x), NAME(atan)(real x), NAME(atan2)(real y, real x);
real NAME(sinh)(real x), NAME(cosh)(real x), NAME(tanh)(real x), NAME(asinh)(real x), NAME(acosh)(real x);
real NAME(hypot)(real x, real y), NAME(pow)(real x, real y), NAME(ldexp)(real x, int exponent);
void NAME(sincos)(real x, real *sine, real *cosine);
