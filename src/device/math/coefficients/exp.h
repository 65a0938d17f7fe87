// Written by tools/coefficients.sh from exp.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const real log2_of_e = 0x1.715476p0F;
static const pair ln_2 = {0x1.62e43p-1F, -0x1.05c61p-29F};
// The relative error is under 2^-28.
static const real exp_terms[] = {0x1.fffffcp-2F, 0x1.55549p-3F, 0x1.5558ap-5F, 0x1.123ac8p-7F, 0x1.6a604ap-10F};
#else
static const real log2_of_e = 0x1.71547652b82fep0;
static const pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
// The relative error is under 2^-57.
static const real exp_terms[] = {
    0x1.000000000000ap-1,  0x1.55555555554fcp-3,  0x1.5555555550688p-5,  0x1.111111112725fp-7,  0x1.6c16c1848904bp-10,
    0x1.a01a012dcb0abp-13, 0x1.a0199921d1781p-16, 0x1.71df1d1456b42p-19, 0x1.28ae3e02f0d9dp-22, 0x1.ad8d5901e4b8p-26};
#endif
