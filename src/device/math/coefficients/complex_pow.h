// Written by tools/coefficients.sh from complex_pow.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const pair quarter_turn = {0x1.921fb6p0F, -0x1.777a5cp-25F};
static const pair angle_of_a_quarter = {0x1.f5b76p-3F, -0x1.b4dfc8p-29F};
static const pair angle_of_a_half = {0x1.dac67p-2F, 0x1.586ed4p-28F};
static const pair angle_of_three_quarters = {0x1.4978fap-1F, 0x1.934f7p-28F};
// The relative error is under 2^-33.
static const real small_angle_terms[] = {-0x1.55555p-2F, 0x1.9989c2p-3F, -0x1.1dcb9cp-3F};
#else
static const pair quarter_turn = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static const pair angle_of_a_quarter = {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57};
static const pair angle_of_a_half = {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56};
static const pair angle_of_three_quarters = {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56};
// The relative error is under 2^-66.
static const real small_angle_terms[] = {-0x1.5555555555555p-2, 0x1.99999999993e7p-3,  -0x1.24924923b2a09p-3,
                                         0x1.c71c6fdac6b0cp-4,  -0x1.745bfc926e598p-4, 0x1.3abb8bfdcbbcbp-4,
                                         -0x1.02de3eeb24506p-4};
#endif
