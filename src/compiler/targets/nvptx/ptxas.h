// NVIDIA's assembler, which is optional: a cubin only saves the driver's compile at the first launch.
#pragma once

#include "compiler/support/memory.h"
#include "image/architectures.h"

// False if there is no ptxas that knows the architecture.
bool assemble_ptx(const hd_architecture *architecture, strings options, const char *ptx_path, const char *cubin_path);
