#include "compiler/passes/sanitize.h"

#include <llvm-c/Support.h>

void mark_sanitized(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function)) add_attribute(function, LLVMAttributeFunctionIndex, "sanitize_address", 0);
}

// The constructor must be this module's own. In a comdat, the host's would take its place.
void instrument_addresses(LLVMModuleRef module) {
    static const char *const words[] = {"", "-asan-globals-live-support=0", "-asan-with-comdat=0"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
    run_passes(module, "asan<use-after-scope>", NULL);
}

bool belongs_to_sanitizer(LLVMValueRef global) {
    if (LLVMIsAFunction(global)) return starts_with(name_of(global), "__ubsan_handle_");
    value_list users = users_of(global);
    return !*name_of(global) && users.count && callee_of(users.items[0]) &&
           belongs_to_sanitizer(callee_of(users.items[0]));
}
