// Tells the optimiser what the functions of markers.h do, and has all that reaches them inlined into the items.
#include "compiler/markers.h"
#include "compiler/passes/passes.h"

static const struct {
    const char *names, *attributes[5];
} kinds[] = {
    {GLOBAL_ID_FUNCTION " " GLOBAL_SIZE_FUNCTION " " MESSAGES_FUNCTION " " CONSTANTS_FUNCTION,
     {"memory", "nounwind", "willreturn", "speculatable"}},
    {STOP_FUNCTION, {"noreturn", "nounwind", "cold"}},
};

static const char *const *attributes_of(LLVMValueRef function) {
    for (size_t i = 0; i < COUNT_OF(kinds) && LLVMIsDeclaration(function); i++)
        if (is_one_of(name_of(function), kinds[i].names)) return kinds[i].attributes;
    return NULL;
}

bool is_marker(LLVMValueRef function) { return attributes_of(function); }

// A function may reach a marker through a constant, such as a table, so every kind of use counts.
static void inline_users(LLVMValueRef value, value_map *visited) {
    if (map_get(visited, value)) return;
    map_put(visited, value, value);
    if (LLVMIsAFunction(value) && !LLVMIsDeclaration(value)) force_inline(value);
    value_list users = users_of(value);
    FOR_EACH (user, users) inline_users(LLVMIsAInstruction(*user) ? function_of(*user) : *user, visited);
}

void prepare_markers(LLVMModuleRef module) {
    value_map visited = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (!is_marker(function)) continue;
        for (const char *const *each = attributes_of(function); *each; each++)
            add_attribute(function, LLVMAttributeFunctionIndex, *each, 0);
        inline_users(function, &visited);
    }
}
