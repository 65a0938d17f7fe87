// Written by tools/coefficients.sh from asin.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const pair right_angle = {0x1.921fb6p0F, -0x1.777a5cp-25F};
// The relative error is under 2^-31.
static const real asin_terms[] = {0x1.55554cp-3F, 0x1.33389ep-4F, 0x1.6caab6p-5F,
                                  0x1.04af34p-5F, 0x1.d7924cp-7F, 0x1.33d432p-5F};
#else
static const pair right_angle = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
// The relative error is under 2^-59.
static const real asin_terms[] = {
    0x1.5555555555577p-3, 0x1.333333332e133p-4,  0x1.6db6db721247bp-5, 0x1.f1c71a95002fbp-6, 0x1.6e8bdedebf9dfp-6,
    0x1.1c49f077d5bc7p-6, 0x1.ca1f8af1f0a39p-7,  0x1.75859dad05d9ap-7, 0x1.613c1e6ed7236p-7, 0x1.e5fbe88dfeb2cp-9,
    0x1.639a894e21126p-6, -0x1.57fad0dea93ccp-6, 0x1.0b45e9f72d94bp-5};
#endif
