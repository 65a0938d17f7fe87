#pragma once

#include "compiler/ir/ir.h"

// For scalars. A device without cl_khr_fp16 refuses the very type, so for any OpenCL device nothing is left of it.
void lower_halves(LLVMModuleRef module, bool every_device_has_them);
