// How AMD's GPUs spell what the entry points need.
#pragma once

#include "compiler/targets/gpu/entries.h"

enum { CONSTANT_SPACE = 4 };

gpu_dialect amdgpu_dialect(const hd_architecture *architecture, strings options);
