// A stand-in for libcuda.so.1, for tests on machines without a GPU. See also ../stand_in/stand_in.h.
//
// It cannot read PTX. It runs a kernel only if the library in STAND_IN_KERNELS has a host build of that entry point.
//
// STAND_IN_GPUS     compute capabilities, such as "90,80" (default "90")
// STAND_IN_VERSION  the driver's version (default 13000)
#pragma once

#include "../stand_in/stand_in.h"
#include "runtime/backends/cuda/driver.h"
#include "threads.h"

#define DECLARE(name, suffix, is_required, parameters) EXPORTED int name HD_PARAMETERS parameters __asm__(#name suffix);
HD_CUDA_FUNCTIONS(DECLARE)

enum { USUAL_SHARED_BYTES = 48 << 10 }; // for more, a function must opt in

int driver_version(void);
int level_of(int gpu);
int most_shared_bytes(int gpu);
