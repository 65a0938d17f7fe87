#pragma once

#include "compiler/driver/jobs.h"
#include "image/architectures.h"

// For a lane that has run, and whose first step reads the source for that family. If clang refused the GPU's inline
// assembly there, the lane is run again on a text that it takes.
void retry_with_gpu_assembly(lane *ended, hd_family_id family);
