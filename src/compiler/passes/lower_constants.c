// Lays out the HD_CONSTANT variables that items still use, and has them read from the launch's table.
#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/device_constants.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_ALIGNMENT = 16 }; // so that a GPU may read four fields at once

typedef struct {
    value_map offsets;    // of the variables
    value_map dependents; // the variables, and the constants and functions that lead to one
    uint64_t bytes;
} table_layout;

// The rewriting of one item.
typedef struct {
    const table_layout *layout;
    LLVMValueRef table;
    value_map built;
} rewrite;

// Small ones come first: they change most often, and the runtime sends all that lies between two changes.
static int by_size(const void *first, const void *second) {
    LLVMValueRef a = *(const LLVMValueRef *)first, b = *(const LLVMValueRef *)second;
    if (constant_size(a) == constant_size(b)) return strcmp(name_of(a), name_of(b));
    return constant_size(a) < constant_size(b) ? -1 : 1;
}

// Only an item has the launch block.
static void note_dependents(LLVMValueRef value, value_map *dependents) {
    if (map_get(dependents, value)) return;
    map_put(dependents, value, value);
    if (LLVMIsAFunction(value) && LLVMGetLinkage(value) != LLVMExternalLinkage) force_inline(value);
    value_list users = users_of(value);
    FOR_EACH (user, users) note_dependents(LLVMIsAInstruction(*user) ? function_of(*user) : *user, dependents);
}

static const char *fault_of(LLVMValueRef variable) {
    if (!constant_size(variable)) return "has no size here; declare it with its length";
    if (LLVMIsThreadLocal(variable)) return "is thread-local; remove that";
    if (LLVMGetAlignment(variable) <= HD_CONSTANT_ALIGNMENT) return NULL;
    return format("is aligned to %u bytes, and the limit is %d", LLVMGetAlignment(variable), HD_CONSTANT_ALIGNMENT);
}

static void check_variable(LLVMValueRef variable, kernel_list kernels) {
    if (!fault_of(variable)) return;
    value_map dependents = {0};
    note_dependents(variable, &dependents);
    FOR_EACH (each, kernels)
        if (map_get(&dependents, each->item))
            error_at(each->place, "kernel '%s' reads HD_CONSTANT '%s', which %s", each->signature.name,
                     source_name_of(symbol_of_constant(variable)), fault_of(variable));
}

static hd_variable_slot place_variable(table_layout *layout, LLVMValueRef variable) {
    uint64_t alignment = LLVMGetAlignment(variable) > LEAST_ALIGNMENT ? LLVMGetAlignment(variable) : LEAST_ALIGNMENT;
    uint64_t offset = (layout->bytes + alignment - 1) / alignment * alignment;
    layout->bytes = offset + constant_size(variable);
    map_put(&layout->offsets, variable, int64((int64_t)offset));
    return (hd_variable_slot){symbol_of_constant(variable), offset, constant_size(variable)};
}

static LLVMValueRef build_value(rewrite *state, LLVMValueRef constant);

static void build_stores(rewrite *state, LLVMValueRef constant, LLVMValueRef address) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMGetTypeKind(type) != LLVMArrayTypeKind && LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        store_at(build_value(state, constant), address, 0, 1);
        return;
    }
    LLVMValueRef element;
    for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
        build_stores(state, element, LLVMBuildInBoundsGEP2(ir.builder, type, address, VALUES(int32(0), int32(i)), ""));
}

// A const table that holds the address of a variable is not known until the launch, so each item fills its own.
static LLVMValueRef build_copy(rewrite *state, LLVMValueRef global) {
    LLVMValueRef copy = LLVMBuildAlloca(ir.builder, LLVMGlobalGetValueType(global), "");
    if (LLVMGetAlignment(global)) LLVMSetAlignment(copy, LLVMGetAlignment(global));
    map_put(&state->built, global, copy);
    build_stores(state, LLVMGetInitializer(global), copy);
    return copy;
}

static LLVMValueRef build_from_operands(rewrite *state, LLVMValueRef constant) {
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *operands = NEW_ARRAY(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) operands[i] = build_value(state, LLVMGetOperand(constant, i));
    return build_like(constant, operands, count);
}

static LLVMValueRef build_value(rewrite *state, LLVMValueRef constant) {
    if (!map_get(&state->layout->dependents, constant)) return constant;
    LLVMValueRef built = map_get(&state->built, constant), offset = map_get(&state->layout->offsets, constant);
    if (built) return built;
    if (offset)
        built = LLVMBuildInBoundsGEP2(ir.builder, ir.i8, state->table, &offset, 1, "");
    else
        built = LLVMIsAGlobalVariable(constant) ? build_copy(state, constant) : build_from_operands(state, constant);
    map_put(&state->built, constant, built);
    return built;
}

static void promise(LLVMValueRef load, const char *kind, LLVMValueRef number) {
    LLVMMetadataRef operand = number ? LLVMValueAsMetadata(number) : NULL;
    set_metadata(load, kind, LLVMMDNodeInContext2(ir.context, &operand, number != NULL));
}

static LLVMValueRef load_table(const kernel *of, uint64_t bytes) {
    LLVMValueRef table = load_at(ir.pointer, LLVMGetParam(of->item, ITEM_BLOCK), offsetof(hd_launch_block, constants),
                                 HD_BLOCK_ALIGNMENT);
    promise(table, "dereferenceable", int64((int64_t)bytes));
    promise(table, "align", int64(HD_CONSTANT_ALIGNMENT));
    promise(table, "noundef", NULL);
    return table;
}

static void rewrite_item(kernel *of, const table_layout *layout) {
    value_list instructions = {0};
    FOR_EACH_INSTRUCTION (each, of->item) APPEND(instructions, each);
    LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(of->item)));
    rewrite state = {layout, .table = load_table(of, layout->bytes)};
    FOR_EACH (each, instructions) {
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*each); i++)
            LLVMSetOperand(*each, i, build_value(&state, LLVMGetOperand(*each, i)));
        if (LLVMIsALoadInst(*each) && !LLVMGetVolatile(*each) && array_of(LLVMGetOperand(*each, 0)) == state.table)
            promise(*each, "invariant.load", NULL);
    }
    of->uses |= HD_USES_CONSTANTS;
    remove_attribute(of->item, LLVMAttributeFunctionIndex, "memory");
    remove_attribute(of->item, 1 + ITEM_BLOCK, "readnone");
}

static value_map dependents_of(value_list variables) {
    value_map dependents = {0};
    FOR_EACH (each, variables) note_dependents(*each, &dependents);
    return dependents;
}

slot_list lower_constants(LLVMModuleRef module, kernel_list kernels) {
    value_list variables = {0};
    slot_list slots = {0};
    FOR_EACH_GLOBAL (global, module)
        if (is_device_constant(global)) APPEND(variables, global);
    if (!variables.count) return slots;
    FOR_EACH (each, variables) check_variable(*each, kernels);
    stop_on_errors();

    qsort(variables.items, variables.count, sizeof *variables.items, by_size);
    dependents_of(variables);
    run_passes(module, "always-inline", NULL);
    table_layout layout = {.dependents = dependents_of(variables)};
    FOR_EACH (each, variables) APPEND(slots, place_variable(&layout, *each));
    FOR_EACH (each, kernels)
        if (map_get(&layout.dependents, each->item)) rewrite_item(each, &layout);
    run_passes(module, "globaldce,function(instcombine<no-verify-fixpoint>,early-cse<memssa>)", NULL);
    verify_module(module, "constants");
    return slots;
}

bool is_launch_data(const kernel *of, LLVMValueRef pointer) {
    LLVMValueRef block = LLVMGetParam(of->item, ITEM_BLOCK);
    if (pointer == block) return true;
    if (LLVMIsAAddrSpaceCastInst(pointer)) pointer = LLVMGetOperand(pointer, 0);
    LLVMValueRef field = LLVMIsALoadInst(pointer) ? LLVMIsAGetElementPtrInst(LLVMGetOperand(pointer, 0)) : NULL;
    return field && LLVMGetOperand(field, 0) == block && LLVMGetGEPSourceElementType(field) == ir.i8 &&
           LLVMGetOperand(field, 1) == int64(offsetof(hd_launch_block, constants));
}
