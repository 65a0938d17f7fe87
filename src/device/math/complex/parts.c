// A complex number's parts, in Cartesian and in polar form, and its mirror image and projection.
#include "device/math/complex/parts.h"

real NAME(creal)(complex_real z) { return real_part(z); }
real NAME(cimag)(complex_real z) { return imaginary_part(z); }
real NAME(cabs)(complex_real z) { return NAME(hypot)(real_part(z), imaginary_part(z)); }
real NAME(carg)(complex_real z) { return NAME(atan2)(imaginary_part(z), real_part(z)); }
complex_real NAME(conj)(complex_real z) { return from_parts(real_part(z), -imaginary_part(z)); }

complex_real NAME(cproj)(complex_real z) {
    real x = real_part(z), y = imaginary_part(z);
    return has_infinity(x, y) ? from_parts(INFINITE, signed_like(0, y)) : z;
}
