// Written by tools/coefficients.sh from hyperbolic.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
// The relative error is under 2^-34.
static const real sinh_terms[] = {0x1.555556p-3F, 0x1.110fe2p-7F, 0x1.a28f26p-13F};
// The relative error is under 2^-33.
static const real cosh_terms[] = {0x1p-1F, 0x1.5554e4p-5F, 0x1.6d5164p-10F};
// The relative error is under 2^-31.
static const real tanh_terms[] = {-0x1.55554ep-2F, 0x1.110c46p-3F, -0x1.b82e42p-5F, 0x1.3ef62p-6F};
// The relative error is under 2^-9.
static const real inverse_terms[] = {0x1.6a3812p1F, -0x1.7896dp1F, 0x1.553148p0F, -0x1.c7132p-3F};
#else
// The relative error is under 2^-64.
static const real sinh_terms[] = {0x1.5555555555555p-3,  0x1.111111111130ap-7,  0x1.a01a019f13e56p-13,
                                  0x1.71de3e355857ap-19, 0x1.ae56a1fe078c5p-26, 0x1.73beacadd7f08p-33};
// The relative error is under 2^-57.
static const real cosh_terms[] = {0x1.000000000000cp-1, 0x1.555555554fe1p-5, 0x1.6c16c186060a9p-10,
                                  0x1.a01995b7d124ap-16, 0x1.28b0ff3e84517p-22};
// The relative error is under 2^-62.
static const real tanh_terms[] = {-0x1.5555555555553p-2,  0x1.1111111110b65p-3,  -0x1.ba1ba1b97f151p-5,
                                  0x1.664f483f9358ap-6,   -0x1.226e24e98713cp-7, 0x1.d6cee953214e2p-9,
                                  -0x1.7d2f40c2fabeep-10, 0x1.2ecbff50d958ap-11, -0x1.8a6e286766ab3p-13};
// The relative error is under 2^-11.
static const real inverse_terms[] = {0x1.c4c656e849fe2p1, -0x1.3b72cf7e78a96p2, 0x1.b0f7ae21ee2b6p1,
                                     -0x1.24d1ac4075b24p0, 0x1.3871c795bfa25p-3};
#endif
