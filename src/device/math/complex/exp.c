#include "device/math/complex/polar.h"

complex_real NAME(cexp)(complex_real z) { return exponential((pair){real_part(z), 0}, rotation_by(imaginary_part(z))); }
