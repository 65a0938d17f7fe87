// From one C file to an object or to assembly.
#pragma once

#include "compiler/driver/options.h"

typedef struct {
    const options *given;
    const input *source;
    const char *output;
    const char *side_prefix; // where the output is temporary: what coverage files and the like start with
} compilation;

// A file without kernels gets exactly what clang makes of it.
bool compile(const compilation *unit);

// The whole pipeline. It is right for any file, and slower.
bool compile_with_kernels(const compilation *unit);

// The flags that say what the last step writes.
strings output_flags(const compilation *unit);
