// A stand-in for libamdhip64.so.6, for tests on machines without an AMD GPU. See also ../stand_in/stand_in.h.
//
// STAND_IN_AMD_GPUS  architectures, such as "gfx942:xnack+,gfx1032" (default "gfx942:sramecc+:xnack-")
// STAND_IN_ROCM      the release (default "6.4")
// STAND_IN_NO_HMM    if set, memory does not migrate, and the GPU sees registered memory at another address
#pragma once

#include "../stand_in/stand_in.h"

#include "runtime/backends/hip/driver.h"

#define DECLARE(name, is_required, result, parameters) EXPORTED result name HD_PARAMETERS parameters;
HD_HIP_FUNCTIONS(DECLARE)

const char *architecture_of(int gpu);
int rocm_version(void);

// Whether kernels see that memory at the address that the host knows it by.
bool has_one_address(const allocation *memory);
