// NVIDIA's assembler, which is optional: a cubin only saves the driver's compile at the first launch.
#pragma once

#include "compiler/targets/kernel_report.h"

// Gives what it printed, or NULL if there is no ptxas that knows the architecture.
const char *assemble_ptx(const hd_architecture *architecture, strings options, const char *ptx_path,
                         const char *cubin_path);

// Its context is that text.
entry_figures figures_in_log;
