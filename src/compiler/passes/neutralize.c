// Removes what tied the code to the host's processor, flags and library.
#include "compiler/passes/passes.h"

static void drop_host_attributes(LLVMValueRef function) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = NEW_ARRAY(LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (!LLVMIsStringAttribute(attributes[i])) continue;
        unsigned length;
        const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
    }
    static const char *const unwanted[] = {"optnone",
                                           "optsize",
                                           "minsize",
                                           "ssp",
                                           "sspstrong",
                                           "sspreq",
                                           "uwtable",
                                           "fn_ret_thunk_extern",
                                           "speculative_load_hardening"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++) remove_attribute(function, LLVMAttributeFunctionIndex, unwanted[i]);
}

// Under a name of its own, a definition is not taken for the host library's, and cannot clash with an entry point.
static void make_private(LLVMValueRef global) {
    if (LLVMIsDeclaration(global)) return;
    make_internal(global);
    set_name(global, format("hd.%s", name_of(global)));
}

void neutralize(LLVMModuleRef module) {
    FOR_EACH_GLOBAL (global, module) make_private(global);
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMGetIntrinsicID(function)) continue;
        make_private(function);
        drop_host_attributes(function);
        set_string_attribute(function, "no-builtins", "");
    }
}
