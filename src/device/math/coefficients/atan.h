// Written by tools/coefficients.sh from atan.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
// The relative error is under 2^-28.
static const real atan_terms[] = {-0x1.555522p-2F, 0x1.997602p-3F, -0x1.20b266p-3F, 0x1.6fd9fp-4F};
static const real right_angle = 0x1.921808p0F;
static const real atan_of_half = 0x1.dabd6p-2F;
static const real unit_excess = 0x1.38ce24p-14F;
#else
// The relative error is under 2^-61.
static const real atan_terms[] = {
    -0x1.555555555554bp-2, 0x1.999999999768cp-3,  -0x1.24924923466b6p-3, 0x1.c71c7103c9dfap-4,  -0x1.745cf61ea4e9p-4,
    0x1.3b103236c4cc7p-4,  -0x1.10d455f369071p-4, 0x1.dc8b67c289d37p-5,  -0x1.891e84b6b1d73p-5, 0x1.c987dd1828223p-6};
static const real right_angle = 0x1.921fb54442d12p0;
static const real atan_of_half = 0x1.dac670561bb48p-2;
static const real unit_excess = 0x1.ff6539f9209a9p-51;
#endif
