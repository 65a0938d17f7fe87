// Written by tools/coefficients.sh from erf.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const real erf_root = 0x1.6p-1F;
static const real erf_split = 0x1.bcp-1F;
static const real erf_reach = 0x1.f8p1F;
// The weighted error is about 2^-27.
static const real erf_near_terms[] = {0x1.06eba8p-3F,  -0x1.81272p-2F, 0x1.ce2408p-4F,
                                      -0x1.b71c68p-6F, 0x1.4abdd6p-8F, -0x1.49495p-11F};
// The weighted error is about 2^-31.
static const real erf_far_terms[] = {-0x1.53de1ap-9F,  -0x1.a7d7b2p-2F, -0x1.0a8e3cp-6F, 0x1.ab17aap-5F,
                                     -0x1.3ebebep-11F, -0x1.5e50a6p-8F, 0x1.598264p-12F, 0x1.0703a8p-11F,
                                     -0x1.21caeap-13F, 0x1.841772p-17F};
#else
static const real erf_root = 0x1.6p-1;
static const real erf_split = 0x1.bcp-1;
static const real erf_reach = 0x1.7cp2;
// The weighted error is about 2^-56.
static const real erf_near_terms[] = {0x1.06eba8214db69p-3,   -0x1.812746b037ap-2,    0x1.ce2f21a0438c4p-4,
                                      -0x1.b82ce312b8376p-6,  0x1.565bcd144dcc2p-8,   -0x1.c02db4d81aacp-11,
                                      0x1.f9a338a6d7759p-14,  -0x1.f4d3086ffd2dap-17, 0x1.b9e41bcd2d2fbp-20,
                                      -0x1.5ed7a46027611p-23, 0x1.ee1e3ed3b43fbp-27,  -0x1.fd78d20c4407ap-31};
// The weighted error is about 2^-58.
static const real erf_far_terms[] = {
    -0x1.53de191062d1ep-9,  -0x1.a7d7b2f83b05p-2,   -0x1.0a8bfdc79aa16p-6, 0x1.ab0af2be61bedp-5,
    -0x1.2e755ec561f54p-11, -0x1.63ebfbda45f17p-8,  0x1.ea11385501d0fp-12, 0x1.80e0671472b1fp-12,
    -0x1.f0d11e45e3719p-15, -0x1.d86e209d13663p-17, 0x1.aa8fbc0b49bedp-19, 0x1.a6a145113b615p-22,
    -0x1.2e611bf38bee9p-24, -0x1.32d199684c5a7p-25, 0x1.0f3149aea353dp-27, 0x1.8117bdeebb68bp-31,
    -0x1.a0d332794bebfp-32, 0x1.cca4450cc6252p-36,  0x1.becccb29ccfd5p-38, -0x1.9936ce326f2d6p-40,
    0x1.0dd639f3ee7b6p-43,  -0x1.10863d8e9a0dfp-48};
#endif
