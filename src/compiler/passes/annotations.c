#include "compiler/passes/annotations.h"

enum { ANNOTATED, ANNOTATION_NAME, ANNOTATION_FILE, ANNOTATION_LINE, ANNOTATION_ARGUMENTS };

bool is_in_section(LLVMValueRef global, const char *section) {
    const char *found = LLVMGetSection(global);
    return found && equals(found, section);
}

static bool is_named(LLVMValueRef annotation, const char *name) {
    LLVMValueRef text = LLVMGetInitializer(LLVMGetOperand(annotation, ANNOTATION_NAME));
    size_t length;
    return LLVMIsAConstantDataArray(text) && equals(LLVMGetAsString(text, &length), name);
}

value_list annotations_of(LLVMValueRef global, const char *name) {
    value_list found = {0};
    LLVMValueRef list = LLVMGetNamedGlobal(LLVMGetGlobalParent(global), "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef annotation = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
        if (LLVMGetOperand(annotation, ANNOTATED) != global || !is_named(annotation, name)) continue;
        LLVMValueRef arguments = LLVMIsAGlobalVariable(LLVMGetOperand(annotation, ANNOTATION_ARGUMENTS));
        APPEND(found, arguments ? LLVMGetInitializer(arguments) : NULL);
    }
    return found;
}
