// LLVM's NVPTX back end refuses constants that point to each other in a circle. PTX takes them, if they are declared
// ahead. So they go through the back end as references to stand-ins, which the text then loses.
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/support/file.h"

// Gives the names of the constants that it cut circles at.
strings cut_circles(LLVMModuleRef module);

buffer close_circles(buffer ptx, strings names);
