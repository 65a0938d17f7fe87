#include "compiler/targets/cpu/fma.h"

#include "compiler/passes/link_library.h"

#define SOFTWARE_FMA "__software_fma"

void soften_fma(LLVMModuleRef module, const char *library_path) {
    LLVMModuleRef library = NULL;
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!calls_intrinsic(*each, "fma.*")) continue;
        if (!library) library = read_library(library_path);
        replace_by_calls(*each, library_function(library, SOFTWARE_FMA, LLVMTypeOf(*each)));
    }
    if (!library) return;
    link_library(module, library);
    FOR_EACH_FUNCTION (function, module)
        if (starts_with(name_of(function), SOFTWARE_FMA)) make_internal(function);
}
