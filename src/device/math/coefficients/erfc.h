// Written by tools/coefficients.sh from erfc.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const real erfc_shift = 0x1.8p1F;
static const real erfc_centre = 0x1.8p-3F;
static const real erfc_reach = 0x1.44p3F;
// The weighted error is about 2^-29.
static const pair erfc_leading[] = {
    {0x1.31bcfcp0F, -0x1.c66cb8p-27F}, {0x1.91d848p2F, -0x1.18341ap-23F}, {0x1.9dc8f2p4F, -0x1.ac3e08p-21F}};
static const real erfc_terms[] = {0x1.43700ap6F,  0x1.5ffd8ap7F,  0x1.82bddp7F,  -0x1.7c9c1ap7F,
                                  -0x1.d99564p9F, -0x1.8d38d2p7F, 0x1.9d1552p11F};
#else
static const real erfc_shift = 0x1.8p1;
static const real erfc_centre = 0x1.6p-3;
static const real erfc_reach = 0x1.b4p4;
// The weighted error is about 2^-58.
static const pair erfc_leading[] = {{0x1.1a29b629cb10ep0, -0x1.f9fd78c66328bp-55},
                                    {0x1.61be6ecc70dcdp2, 0x1.097b35e63cc49p-52},
                                    {0x1.652516a30d0f4p4, 0x1.664d808bac12dp-51}};
static const real erfc_terms[] = {
    0x1.1960dade39adep6,  0x1.40a05fc38b51bp7,   0x1.9cb334ede30bcp7,   -0x1.60ca4e85e431fp6,  -0x1.ba713dd39a941p9,
    -0x1.8744485d50c95p9, 0x1.84cd810816ed7p11,  0x1.6ae91813df788p12,  -0x1.9e79e188cdc65p13, -0x1.045bc00aea1fbp15,
    0x1.2a6e542dc018p16,  0x1.58ea97205da39p17,  -0x1.0c7424c9077fap19, -0x1.7dfef7fe4a74cp19, 0x1.0102fd4fdf383p22,
    0x1.79d8ff24b6926p20, -0x1.b9e6a137b7fe1p24, 0x1.de3ee1bd5217fp23,  0x1.09c1d0f163285p27,  -0x1.131d5dc1abc79p27,
    -0x1.dc270c26d9d66p27};
#endif
