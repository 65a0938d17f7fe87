// How NVIDIA's GPUs spell what the entry points need.
#pragma once

#include "compiler/targets/gpu/entries.h"

extern const gpu_dialect nvptx_dialect;
