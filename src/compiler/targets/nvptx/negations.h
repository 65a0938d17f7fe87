#pragma once

#include "compiler/support/file.h"

// Spells PTX's signed 16-bit negations in ways that NVIDIA's assembler gets right.
buffer wrap_negations(buffer ptx);
