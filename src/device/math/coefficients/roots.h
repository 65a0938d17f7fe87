// Written by tools/coefficients.sh from roots.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
// The relative error is under 2^-10.
static const real inverse_root_terms[] = {0x1.ae91eap0F, -0x1.686c68p-1F};
// The relative error is under 2^-19.
static const real inverse_cube_root_terms[] = {0x1.d9076ap0F, -0x1.b11a7ap0F, 0x1.2dbe94p0F, -0x1.56ee46p-2F};
#else
// The relative error is under 2^-21.
static const real inverse_root_terms[] = {0x1.39f2c2082e9f9p1, -0x1.8a855110d8251p1, 0x1.294a83f51c872p1,
                                          -0x1.63634e5a6ce77p-1};
// The relative error is under 2^-19.
static const real inverse_cube_root_terms[] = {0x1.d907607077526p0, -0x1.b11a5822d5b52p0, 0x1.2dbe6c187ab45p0,
                                               -0x1.56ee07722ec1cp-2};
#endif
