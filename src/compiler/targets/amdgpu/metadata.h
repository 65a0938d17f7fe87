// What a code object's note says of its kernels.
#pragma once

#include "compiler/targets/kernel_report.h"

// Its context is the code object, as a buffer.
entry_figures figures_in_code_object;
