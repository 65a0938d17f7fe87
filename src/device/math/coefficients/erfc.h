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
static const real erfc_centre = 0x1.8p-3;
static const real erfc_reach = 0x1.b4p4;
// The weighted error is about 2^-58.
static const pair erfc_leading[] = {{0x1.31bcfbbe161c9p0, -0x1.62e12d00f9ad5p-54},
                                    {0x1.91d847ba03624p2, 0x1.8f55cb0f5341ep-52},
                                    {0x1.9dc8f9a891367p4, 0x1.1934403b4c652p-51}};
static const real erfc_terms[] = {
    0x1.436ff54fceb4p6,    0x1.5ffb09aa9e49ep7,   0x1.82cdebcf38cc9p7,   -0x1.7a892ec380a6ep7,  -0x1.dc7e9a42b4f2cp9,
    -0x1.22920d2b6554ep8,  0x1.dce5b53805385p11,  0x1.81479d45cbf7p11,   -0x1.170bb1d03258ep14, -0x1.d19688f64a5c3p13,
    0x1.86168c09faa18p16,  0x1.1717c4fc81f08p15,  -0x1.286fe0c53a446p19, 0x1.1f0a776a4a56cp18,  0x1.b179b868095a8p21,
    -0x1.5b119590e3cdbp22, -0x1.1116d5120fa9ap24, 0x1.895ee75c2a779p25,  0x1.1b6b6bbf6e82ap26,  -0x1.be16b2e4013e1p27,
    -0x1.db8bcecc6f7d8p27};
#endif
