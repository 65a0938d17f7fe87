// The CPU's part of --kernel-report: what the vectoriser made of the loops over the items.
#pragma once

#include "compiler/targets/kernel_report.h"

// Of the backward branch of a range's loop over its items. A group's loops are known by their properties.
void mark_item_loop(LLVMValueRef back_branch, unsigned items_in_lockstep);

// The module is as it will be given to these passes.
void report_vectors(kernel_list kernels, LLVMModuleRef module, const hd_image *image, const char *passes,
                    LLVMTargetMachineRef machine);
