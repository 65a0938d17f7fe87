// Written by tools/coefficients.sh from gamma.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const pair stirling_offset = {0x1.acfe3ap-2F, -0x1.e6d052p-27F};
// The weighted error is about 2^-32.
static const real stirling_terms[] = {0x1.555554p-4F, -0x1.6c0988p-9F, 0x1.9b2e78p-11F, -0x1.0424a8p-11F,
                                      0x1.339efep-12F};
// The weighted error is about 2^-33.
static const pair log_gamma_leading[] = {{0x1.b0ee6p-2F, 0x1.c1511p-28F}, {0x1.4a34ccp-2F, 0x1.3ae37ep-28F}};
static const real log_gamma_terms[] = {-0x1.13dffcp-4F,  0x1.513216p-6F, -0x1.e40ffp-8F,  0x1.7aebeep-9F,
                                       -0x1.36d14ap-10F, 0x1.0926fp-11F, -0x1.0a864p-12F, 0x1.e1bdccp-14F};
// The weighted error is about 2^-35.
static const pair sinc_leading[] = {{0x1p0F, -0x1.2b9b44p-36F}, {-0x1.a51a66p0F, -0x1.019dp-28F}};
static const real sinc_terms[] = {0x1.9f9cacp-1F, -0x1.86a6cp-3F, 0x1.abe4dp-6F, -0x1.250736p-9F};
static const pair zero_offsets[] = {
    {-0x1.d3fe4cp-2F, 0x1.ff0794p-27F},  {0x1.025f7ap-2F, 0x1.e427p-27F},     {-0x1.260dbcp-3F, -0x1.3cb35ep-28F},
    {0x1.6e3aaep-5F, 0x1.e80d7ap-34F},   {-0x1.4273c2p-5F, -0x1.99580cp-30F}, {0x1.1510b2p-7F, 0x1.15032cp-34F},
    {-0x1.0d4afep-7F, -0x1.6db21ap-35F}, {0x1.6d0a6ep-10F, 0x1.7e5412p-39F},  {-0x1.6b258ap-10F, 0x1.06e624p-35F},
    {0x1.a044a4p-13F, -0x1.bbff3ep-40F}, {-0x1.9fef7p-13F, 0x1.e1482ep-42F},  {0x1.a01faap-16F, -0x1.cf0f2ap-42F},
    {-0x1.a0145ap-16F, 0x1.b04f9ap-47F}, {0x1.71dedp-19F, 0x1.7f0038p-44F},   {-0x1.71dda4p-19F, 0x1.3c9494p-47F},
    {0x1.27e508p-22F, 0x1.197ceap-51F},  {-0x1.27e4eep-22F, -0x1.cc93dap-47F}};
#else
static const pair stirling_offset = {0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56};
// The weighted error is about 2^-59.
static const real stirling_terms[] = {
    0x1.555555555554dp-4,  -0x1.6c16c16be6563p-9,  0x1.a01a00f413191p-11, -0x1.381338267afe3p-11,
    0x1.b93fd02de4acdp-11, -0x1.f53613721383bp-10, 0x1.998717cb95f9p-8,   -0x1.aad8971c9365cp-6,
    0x1.ea6f93c9bf673p-4,  -0x1.0e5ebb0e829fcp-1,  0x1.01a0c1020c585p1,   -0x1.8978024093497p2,
    0x1.c385381edf2bap3,   -0x1.6920c50bd7d9fp4,   0x1.64898c96e44dbp4,   -0x1.45cf8883c5618p3};
// The weighted error is about 2^-64.
static const pair log_gamma_leading[] = {{0x1.b0ee6072093cep-2, 0x1.70dd987d4ef89p-58},
                                         {0x1.4a34cc4a60fa6p-2, 0x1.132fcae21cc54p-56}};
static const real log_gamma_terms[] = {-0x1.13e001a55760ap-4,  0x1.51322ac7d849bp-6,   -0x1.e404fc218d9bbp-8,
                                       0x1.7add6eadb2cc3p-9,   -0x1.38ac5c2d5a95p-10,  0x1.0b36af88aca1fp-11,
                                       -0x1.d3fd4b5c8f264p-13, 0x1.a127af47d396fp-14,  -0x1.78de9c98fbb1fp-15,
                                       0x1.580e2584bedadp-16,  -0x1.3cb38d8bea99ep-17, 0x1.258ca1ce46bb1p-18,
                                       -0x1.1279cf68c97b9p-19, 0x1.01458a2b13c29p-20,  -0x1.cde7ac8a1eebdp-22,
                                       0x1.b1b2756b747e1p-23,  -0x1.205c06d1cccfep-23, 0x1.15eefa5de626cp-24};
// The weighted error is about 2^-70.
static const pair sinc_leading[] = {{0x1p0, -0x1.6fed14ddb9ec1p-72}, {-0x1.a51a6625307d3p0, -0x1.1634d0559381p-55}};
static const real sinc_terms[] = {0x1.9f9cb402bc46cp-1,  -0x1.86a8e4720db24p-3, 0x1.ac6805cf31ad9p-6,
                                  -0x1.33816aa2d5be2p-9, 0x1.3747191eb0ap-13,   -0x1.d42400e707e72p-18,
                                  0x1.0fa9cf605bdefp-22, -0x1.e7360ba67020dp-28};
static const pair zero_offsets[] = {
    {-0x1.d3fe4b007c361p-2, 0x1.541360cea0e6p-56},     {0x1.025f7af2137fap-2, -0x1.7995a4b4641ebp-56},
    {-0x1.260dbc9e59af8p-3, 0x1.1d065994b0991p-58},    {0x1.6e3aae0f406bdp-5, 0x1.e5753daddb926p-61},
    {-0x1.4273c2ccac062p-5, 0x1.e307a790f3f77p-59},    {0x1.1510b222a0657p-7, 0x1.e5eab7f12cef6p-61},
    {-0x1.0d4afe16db219p-7, -0x1.498adcb2a729cp-61},   {0x1.6d0a6e0bf2a09p-10, -0x1.4ed62cbd31eep-64},
    {-0x1.6b25897c8ced8p-10, -0x1.f0b65b458e173p-66},  {0x1.a044a3c880185p-13, 0x1.d949a3dc02de1p-68},
    {-0x1.9fef6ff0f5be9p-13, 0x1.be919233c3eaap-67},   {0x1.a01fa98c3c356p-16, 0x1.7d4add4f3562dp-72},
    {-0x1.a01459fc9f60dp-16, 0x1.30c4f8c4dea26p-70},   {0x1.71ded0bf801bdp-19, -0x1.3a55d249679f9p-74},
    {-0x1.71dda3ec36b6cp-19, -0x1.0ffb70d477adfp-74},  {0x1.27e50808cbe75p-22, 0x1.1885afab83963p-76},
    {-0x1.27e4eee649ed1p-22, -0x1.d95e15441e031p-76},  {0x1.ae64583932495p-26, -0x1.a55b7a31a0b4ap-81},
    {-0x1.ae6454c576597p-26, 0x1.90015bf1b415cp-80},   {0x1.1eed8f18f0438p-29, -0x1.acc3d3c978bd8p-84},
    {-0x1.1eed8ee62acf8p-29, -0x1.e04a1e70f241cp-85},  {0x1.6124613d00d0bp-33, 0x1.001c54155b96cp-87},
    {-0x1.612461380cd08p-33, 0x1.17237e0e47fbdp-87},   {0x1.93974a8c3cf6cp-37, -0x1.f04e88bb6e247p-91},
    {-0x1.93974a8bd29cfp-37, 0x1.09d47384560edp-91},   {0x1.ae7f3e733f622p-41, -0x1.81b8fc4e9b9acp-95},
    {-0x1.ae7f3e7337a1dp-41, 0x1.ef83d0b08e728p-95},   {0x1.ae7f3e733bc16p-45, -0x1.2e72e4d113627p-100},
    {-0x1.ae7f3e733b428p-45, -0x1.25fc9dc8f8bbep-99},  {0x1.952c77030ad84p-49, -0x1.c46a08a2e008bp-104},
    {-0x1.952c77030ad11p-49, -0x1.db2968e993b05p-106}, {0x1.6827863b97d9ap-53, 0x1.7ba6a46cf3c1cp-107},
    {-0x1.6827863b97d95p-53, 0x1.9e268029a25b6p-107}};
#endif
