#include "compiler/targets/nvptx/circles.h"

#include <string.h>

#define AHEAD "$ahead"

typedef struct {
    value_map entered, left;
    value_list cuts;
} search;

static void visit(search *state, LLVMValueRef constant) {
    if (map_get(&state->left, constant) || LLVMIsAFunction(constant)) return;
    if (LLVMIsAGlobalVariable(constant) && map_get(&state->entered, constant)) {
        APPEND(state->cuts, constant);
    } else {
        map_put(&state->entered, constant, constant);
        for (int i = 0; i < LLVMGetNumOperands(constant); i++) visit(state, LLVMGetOperand(constant, (unsigned)i));
    }
    map_put(&state->left, constant, constant);
}

strings cut_circles(LLVMModuleRef module) {
    search state = {0};
    FOR_EACH_GLOBAL (global, module) visit(&state, global);
    strings names = {0};
    FOR_EACH (each, state.cuts) {
        const char *name = format("hd_circle_%zu_", names.count);
        APPEND(names, name);
        LLVMValueRef stand_in =
            LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(*each), format("%s" AHEAD, name),
                                        LLVMGetPointerAddressSpace(LLVMTypeOf(*each)));
        LLVMSetAlignment(stand_in, LLVMGetAlignment(*each));
        LLVMReplaceAllUsesWith(*each, stand_in);
        LLVMSetLinkage(*each, LLVMExternalLinkage);
        set_name(*each, name);
    }
    return names;
}

// The line that has the text, up to `end`.
static char *line_with(const char *ptx, const char *text, const char *end) {
    const char *found = strstr(ptx, text), *start = found;
    while (start[-1] != '\n') start--;
    return copy_text(start, (size_t)(strstr(found, end) - start));
}

static char *replace_all(const char *text, const char *old, const char *replacement) {
    strings parts = {0};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        APPEND(parts, copy_text(text, (size_t)(found - text)));
    APPEND(parts, text);
    return join(parts, replacement);
}

// A declaration must spell the type as the definition does.
buffer close_circles(buffer ptx, strings names) {
    static const char header_end[] = ".address_size 64\n";
    FOR_EACH (name, names) {
        const char *stand_in = line_with(ptx.data, format(" %s" AHEAD, *name), "\n");
        const char *text = replace_all(replace_all(ptx.data, stand_in, ""), format("%s" AHEAD, *name), *name);
        const char *definition =
            line_with(text, format(strstr(text, format(" %s[", *name)) ? " %s[" : " %s = ", *name), " = ");
        ptx.data = replace_all(text, header_end, format("%s.extern%s;\n", header_end, definition + strlen(".visible")));
        ptx.size = strlen(ptx.data);
    }
    return ptx;
}
