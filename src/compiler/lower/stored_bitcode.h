// The bitcode that an object keeps for the link: of its HD_FUNCTIONs, and of kernels that call other files'.
#pragma once

#include "compiler/lower/stages.h"

// Adds it to the host's module, and gives its link id. `file` lists only the kernels that are unfinished.
uint64_t store_bitcode(LLVMModuleRef module, hd_container file, pass_list passes);

// Its static HD_CONSTANT variables get the symbols by which its object offers them.
LLVMModuleRef load_bitcode(const hd_container *unit, const hd_image *image);
