#include "compiler/passes/local_memory.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"

#include <llvm-c/Target.h>

// So that adjacent elements can be read as one vector.
enum { LEAST_ALIGNMENT = 16 };

bool is_local_variable(LLVMValueRef value) {
    const char *section = LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;
    return section && equals(section, LOCAL_SECTION);
}

LLVMValueRef add_local_variable(LLVMModuleRef module, LLVMTypeRef type, const char *name) {
    LLVMValueRef variable = LLVMAddGlobal(module, type, name);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    LLVMSetSection(variable, LOCAL_SECTION);
    return variable;
}

// Clang makes a constant table of `float *buffers[] = {first, second}`, so initialisers count.
static void find_variables(LLVMValueRef constant, value_map *seen, value_list *found) {
    if (!LLVMIsAConstant(constant) || LLVMIsAFunction(constant) || map_get(seen, constant)) return;
    map_put(seen, constant, constant);
    if (is_local_variable(constant)) APPEND(*found, constant);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        find_variables(LLVMGetOperand(constant, (unsigned)i), seen, found);
}

static uint64_t round_up(uint64_t bytes, uint64_t unit) { return (bytes + unit - 1) / unit * unit; }

local_layout lay_out_locals(const kernel *of) {
    value_map seen = {0};
    value_list found = {0};
    FOR_EACH_INSTRUCTION (each, of->item)
        for (int i = 0; i < LLVMGetNumOperands(each); i++)
            find_variables(LLVMGetOperand(each, (unsigned)i), &seen, &found);

    unsigned alignment = LEAST_ALIGNMENT;
    FOR_EACH (each, found)
        if (LLVMGetAlignment(*each) > alignment) alignment = LLVMGetAlignment(*each);
    if (alignment > HD_LOCAL_ALIGNMENT)
        error_at(
            of->place,
            "kernel '%s' has an HD_LOCAL variable that is aligned to %u bytes, and the limit is %d; align it to less",
            of->signature.name, alignment, HD_LOCAL_ALIGNMENT);
    stop_on_errors();

    // With one alignment for all, their order does not change the sum.
    local_layout layout = {0};
    uint64_t end = 0;
    FOR_EACH (each, found) {
        uint64_t bytes =
            LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(*each)), LLVMGlobalGetValueType(*each));
        APPEND(layout.variables, (local_variable){*each, end, bytes ? bytes : 1, alignment, NULL});
        end += round_up(bytes ? bytes : 1, alignment);
    }
    end = round_up(end, HD_LOCAL_ALIGNMENT);
    layout.bytes = end < UINT32_MAX ? (uint32_t)end : UINT32_MAX;
    return layout;
}

static void mark_holders(LLVMValueRef constant, value_map *holders) {
    if (map_get(holders, constant)) return;
    map_put(holders, constant, constant);
    value_list users = users_of(constant);
    FOR_EACH (user, users)
        if (LLVMIsAConstant(*user)) mark_holders(*user, holders);
}

typedef struct {
    value_map holders; // the constants that lead to a local variable
    value_map rebuilt;
} relocation;

static LLVMValueRef rebuild(relocation *state, LLVMValueRef constant);

static LLVMValueRef rebuild_table(relocation *state, LLVMValueRef table) {
    LLVMValueRef copy = LLVMBuildAlloca(ir.builder, LLVMGlobalGetValueType(table), "");
    if (LLVMGetAlignment(table)) LLVMSetAlignment(copy, LLVMGetAlignment(table));
    map_put(&state->rebuilt, table, copy);
    store_at(rebuild(state, LLVMGetInitializer(table)), copy, 0, LLVMGetAlignment(copy));
    return copy;
}

static LLVMValueRef rebuild(relocation *state, LLVMValueRef constant) {
    if (!map_get(&state->holders, constant)) return constant;
    if (map_get(&state->rebuilt, constant)) return map_get(&state->rebuilt, constant);
    if (LLVMIsAGlobalVariable(constant)) return rebuild_table(state, constant);
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *parts = NEW_ARRAY(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) parts[i] = rebuild(state, LLVMGetOperand(constant, i));
    LLVMValueRef whole = build_like(constant, parts, count);
    map_put(&state->rebuilt, constant, whole);
    return whole;
}

void move_locals(LLVMValueRef function, const local_layout *layout) {
    relocation state = {0};
    FOR_EACH (each, layout->variables) {
        mark_holders(each->variable, &state.holders);
        map_put(&state.rebuilt, each->variable, each->place);
    }
    FOR_EACH_INSTRUCTION (each, function) {
        // `tail` promises that a call touches no stack slot, and a place may be one.
        if (LLVMIsACallInst(each)) LLVMSetTailCall(each, false);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(each); i++)
            if (map_get(&state.holders, LLVMGetOperand(each, i)))
                LLVMSetOperand(each, i, rebuild(&state, LLVMGetOperand(each, i)));
    }
}

void delete_locals(LLVMModuleRef module) {
    value_list globals = globals_of(module);
    FOR_EACH (each, globals) {
        if (!is_local_variable(*each)) continue;
        LLVMReplaceAllUsesWith(*each, LLVMConstNull(ir.pointer)); // in tables that nothing reads
        LLVMDeleteGlobal(*each);
    }
}
