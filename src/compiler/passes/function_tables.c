#include "compiler/passes/function_tables.h"

void resolve_function_tables(LLVMModuleRef module, kernel_list kernels) { (void)module, (void)kernels; }
