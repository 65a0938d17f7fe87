// Written by tools/coefficients.sh from trig.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const real two_over_pi = 0x1.45f306p-1F;
static const pair half_pi = {0x1.921fb6p0F, -0x1.777a5cp-25F};
static const real half_pi_parts[] = {0x1.921fb4p0F, 0x1.4442d2p-24F, -0x1.ee59dap-50F};
// The relative error is under 2^-27.
static const real sine_terms[] = {0x1.555544p-3F, -0x1.1106d2p-7F, 0x1.992256p-13F};
// The relative error is under 2^-32.
static const real cosine_terms[] = {0x1.55554ap-5F, -0x1.6c0c1cp-10F, 0x1.99e236p-16F};
static const word two_over_pi_bits[] = {0,           2734261102U, 1313084713U, 4230436817U,
                                        4113882560U, 3680671129U, 1011060801U, 4266746795U};
#else
static const real two_over_pi = 0x1.45f306dc9c883p-1;
static const pair half_pi = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54};
static const real half_pi_parts[] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
// The relative error is under 2^-57.
static const real sine_terms[] = {0x1.5555555555548p-3,   -0x1.111111110f75fp-7, 0x1.a01a019bf28c3p-13,
                                  -0x1.71de355f7ad0fp-19, 0x1.ae5e54de04171p-26, -0x1.5d8e583efe27ep-33};
// The relative error is under 2^-63.
static const real cosine_terms[] = {0x1.555555555554bp-5,   -0x1.6c16c16c15018p-10, 0x1.a01a019c8f938p-16,
                                    -0x1.27e4f7f1ed321p-22, 0x1.1ee9dc1146a9p-29,   -0x1.8fa6a794a6fa6p-37};
static const word two_over_pi_bits[] = {0,
                                        11743562013128004905U,
                                        18169587780923219392U,
                                        15808362127397457985U,
                                        18325537948574664033U,
                                        13196794004601950944U,
                                        452944820249399836U,
                                        18311050168422213438U,
                                        16754012890938950788U,
                                        16833452818741296705U,
                                        4148332274289687028U,
                                        11278244420634880059U,
                                        2303758334597371919U,
                                        17235013589178936607U,
                                        7869616827067468215U,
                                        5712322887342352941U,
                                        8441921394348257659U,
                                        4397547296490951402U,
                                        7780917995555872008U,
                                        6197850593633725355U};
#endif
