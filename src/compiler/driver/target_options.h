// -Xsycl-target-backend[=TRIPLE] OPTIONS: what one target's options are for.
#pragma once

#include "compiler/support/memory.h"
#include "image/architectures.h"

typedef struct {
    strings architectures; // lists of them
    strings for_generator; // ptxas, LLVM's AMD back end, or the OpenCL driver
    strings for_clang;     // all others, for that target's reading of the source
} target_options;

target_options sort_target_options(hd_family_id family, const char *text);
