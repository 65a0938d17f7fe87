#pragma once

#include "compiler/passes/passes.h"

// Makes inline assembly AMD's own, and refuses any of it, or any intrinsic, that the machine cannot translate.
void adopt_amd_assembly(LLVMModuleRef module, const hd_architecture *architecture, LLVMTargetMachineRef machine);
