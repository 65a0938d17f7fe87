// Written by tools/coefficients.sh from log.sollya.
#pragma once

#include "device/math/pair.h"

#ifdef SINGLE_PRECISION
static const pair log_of_2 = {0x1.62e43p-1F, -0x1.05c61p-29F};
static const pair binary_log_of_e = {0x1.715476p0F, 0x1.4ae0cp-26F};
static const pair decimal_log_of_e = {0x1.bcb7b2p-2F, -0x1.5b235ep-27F};
static const pair decimal_log_of_2 = {0x1.344136p-2F, -0x1.ec10cp-27F};
static const real root_of_half = 0x1.6a09ep-1F;
// The relative error is under 2^-26.
static const real log_terms[] = {0x1.55557p-2F,  -0x1.000234p-2F, 0x1.99944ep-3F, -0x1.5466fep-3F,
                                 0x1.239ce2p-3F, -0x1.0e96ccp-3F, 0x1.015976p-3F, -0x1.2a6f82p-4F};
// The relative error is under 2^-27.
static const real log1p_terms[] = {0x1.5555a4p-2F, -0x1.000042p-2F, 0x1.99696p-3F,  -0x1.54efp-3F,
                                   0x1.288714p-3F, -0x1.0d95dap-3F, 0x1.aca4d4p-4F, -0x1.713ed6p-5F};
// The relative error is under 2^-16.
static const real mean_inverse_terms[] = {0x1.ffff0ap-1F, -0x1.ffe76cp-2F, 0x1.00b3a4p-2F, -0x1.0788f2p-3F,
                                          0x1.c9a79cp-5F};
static const pair cube_term = {0x1.555554p-4F, 0x1.fbf20cp-29F};
// The relative error is under 2^-37.
static const real quotient_terms[] = {0x1.999a7ap-7F, 0x1.2438f6p-9F, 0x1.e2f252p-12F};
#else
static const pair log_of_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const pair binary_log_of_e = {0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56};
static const pair decimal_log_of_e = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
static const pair decimal_log_of_2 = {0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59};
static const real root_of_half = 0x1.6a09ep-1;
// The relative error is under 2^-59.
static const real log_terms[] = {
    0x1.555555555556bp-2,  -0x1.ffffffffffe7dp-3, 0x1.9999999994d55p-3,  -0x1.555555556bp-3,    0x1.249249275fd53p-3,
    -0x1.fffffff3bdd74p-4, 0x1.c71c702d377adp-4,  -0x1.99999a9bd893p-4,  0x1.745d58e776da8p-4,  -0x1.5555774b2c4adp-4,
    0x1.3b0d77afb9247p-4,  -0x1.248941c3bfce9p-4, 0x1.116a030a261e5p-4,  -0x1.00d00eb688b95p-4, 0x1.dc9876a50fe05p-5,
    -0x1.b45a2fa878badp-5, 0x1.bba4d4c2d559ap-5,  -0x1.0109f5dc1d5fdp-4, 0x1.d2cacd3fa27bbp-5,  -0x1.8de1900ff7f96p-6};
// The relative error is under 2^-59.
static const real log1p_terms[] = {
    0x1.555555555554ap-2,  -0x1.0000000000159p-2, 0x1.999999999c74bp-3,  -0x1.555555552bd62p-3, 0x1.249249229f8a2p-3,
    -0x1.0000000d353c3p-3, 0x1.c71c730d0784ep-4,  -0x1.99999678f85f4p-4, 0x1.745cde40938f8p-4,  -0x1.55554ac394d23p-4,
    0x1.3b1917a85708p-4,   -0x1.249d94023e972p-4, 0x1.10d28d7f9ce57p-4,  -0x1.fdec5bf0553e1p-5, 0x1.e2a7099bbe01ep-5,
    -0x1.d95e3e6fcd7f7p-5, 0x1.cfb25c3970aefp-5,  -0x1.82e93cdf2f00bp-5, 0x1.b3eba8785b51p-6,   -0x1.d0c4d16aa7e04p-8};
// The relative error is under 2^-16.
static const real mean_inverse_terms[] = {0x1.ffff0a4cd7108p-1, -0x1.ffe76b70899c9p-2, 0x1.00b39469de08dp-2,
                                          -0x1.078903c9cab8dp-3, 0x1.c9aa631939b0cp-5};
static const pair cube_term = {0x1.5555555555555p-4, -0x1.6ab9beb2d686cp-59};
// The relative error is under 2^-66.
static const real quotient_terms[] = {0x1.9999999999dfbp-7,  0x1.249249242b8aep-9,  0x1.c71c7258ac2f2p-12,
                                      0x1.745cde4db35eap-14, 0x1.3b20a7a7747ebp-16, 0x1.0f5d1d0d89e68p-18,
                                      0x1.0f6036287cb3fp-20};
#endif
