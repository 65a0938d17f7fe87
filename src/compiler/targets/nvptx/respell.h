#pragma once

#include "compiler/support/file.h"

// Spells the instructions that NVIDIA's assembler gets wrong in ways that it gets right.
buffer respell_ptx(buffer ptx);
