#pragma once

#include "compiler/driver/options.h"

// Compiles the C inputs, and has clang do the rest and link with Heddle's runtime.
bool build_program(const options *given);
