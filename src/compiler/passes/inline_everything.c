// Leaves nothing but the items. Calls would carry the host's convention, with its pointers to copies on the stack.
#include "compiler/passes/passes.h"

void inline_everything(LLVMModuleRef module, kernel_list kernels) {
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        force_inline(function);
        make_internal(function);
    }
    FOR_EACH (each, kernels) LLVMSetLinkage(each->item, LLVMExternalLinkage);
    run_passes(module, "always-inline,globaldce,function(sroa,instcombine<no-verify-fixpoint>,simplifycfg)", NULL);
}
