#include "compiler/passes/lower_messages.h"

void lower_messages(LLVMModuleRef module, kernel_list kernels) { (void)module, (void)kernels; }

void finish_messages(LLVMModuleRef module, kernel_list kernels) { (void)module, (void)kernels; }
