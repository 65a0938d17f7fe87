#include "compiler/targets/nvptx/assembly.h"

unsigned adopt_ptx(LLVMModuleRef module, const hd_architecture *architecture) {
    (void)module;
    return architecture->isa_version;
}
