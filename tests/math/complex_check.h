// What the tests of the complex functions share. A sample's four numbers are the parts of two complex ones.
#pragma once

#include "check.h"

#include <complex.h>

// True values, which have a wider range and eleven more bits than a double.
typedef long double complex wide;

// Whether C's Annex G gives the value of `name` at z. Where it leaves a sign open, `value` takes that of `result`.
bool find_special_value(const char *name, double complex z, double complex result, wide *value);
