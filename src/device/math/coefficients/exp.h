// Written by tools/coefficients.sh from exp.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const real log2_of_e = 0x1.715476p0F;
static const real log2_of_10 = 0x1.a934fp1F;
static const pair ln_2 = {0x1.62e43p-1F, -0x1.05c61p-29F};
static const pair ln_10 = {0x1.26bb1cp1F, -0x1.12aabap-25F};
static const real log10_of_2 = 0x1.344136p-2F;
static const real ln_10_times_rest_of_log10_of_2 = -0x1.1b4172p-25F;
// The relative error is under 2^-28.
static const real exp_terms[] = {0x1.fffffcp-2F, 0x1.55549p-3F, 0x1.5558ap-5F, 0x1.123ac8p-7F, 0x1.6a604ap-10F};
// The relative error is under 2^-34.
static const real expm1_terms[] = {0x1.555556p-3F, 0x1.555558p-5F,  0x1.110fe2p-7F,
                                   0x1.6c0eep-10F, 0x1.a28f2ap-13F, 0x1.ab8168p-16F};
#else
static const real log2_of_e = 0x1.71547652b82fep0;
static const real log2_of_10 = 0x1.a934f0979a371p1;
static const pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const pair ln_10 = {0x1.26bb1bbb55516p1, -0x1.f48ad494ea3e9p-53};
static const real log10_of_2 = 0x1.34413509f79ffp-2;
static const real ln_10_times_rest_of_log10_of_2 = -0x1.dc5b0a78f8364p-58;
// The relative error is under 2^-57.
static const real exp_terms[] = {
    0x1.000000000000ap-1,  0x1.55555555554fcp-3,  0x1.5555555550688p-5,  0x1.111111112725fp-7,  0x1.6c16c1848904bp-10,
    0x1.a01a012dcb0abp-13, 0x1.a0199921d1781p-16, 0x1.71df1d1456b42p-19, 0x1.28ae3e02f0d9dp-22, 0x1.ad8d5901e4b8p-26};
// The relative error is under 2^-64.
static const real expm1_terms[] = {0x1.5555555555555p-3,  0x1.5555555555558p-5,  0x1.1111111111312p-7,
                                   0x1.6c16c16c1500fp-10, 0x1.a01a019f0d3f8p-13, 0x1.a01a01ad75488p-16,
                                   0x1.71de3e54a1fep-19,  0x1.27e4cc2aa6f62p-22, 0x1.ae5624d5846dap-26,
                                   0x1.1f8bb0e7f86c6p-29, 0x1.7473d106c88ep-33};
#endif
