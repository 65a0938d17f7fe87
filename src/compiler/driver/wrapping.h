// heddle-cc as the launcher of a project's own commands. Only the CMake package, of the same release, calls it so.
#pragma once

#include "compiler/support/memory.h"

// FOLDER [LAUNCHER...] -- COMPILER ARGUMENT...: becomes that command. For a file of heddle_target_sources, heddle-cc
// takes the compiler's place, with options from the folder.
_Noreturn void wrap_compile(strings words);

// LINKER ARGUMENT...: runs that link, and finishes the kernels that call other files' functions.
bool wrap_link(strings words);
