// Work-groups in OpenCL. Sub-groups are optional there, and a driver chooses their size, so ours have one item.
#include "compiler/passes/groups.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/local_memory.h"
#include "compiler/targets/spirv/passes.h"

LLVMValueRef call_builtin(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef made = call_named(name, result, arguments, count);
    LLVMSetFunctionCallConv(callee_of(made), LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(made, LLVMSPIRFUNCCallConv);
    return made;
}

static LLVMValueRef group_id(LLVMValueRef call, const void *unused) {
    (void)unused;
    LLVMValueRef dimension = LLVMGetOperand(call, 0);
    LLVMValueRef origin =
        load_grid_origin(LLVMGetParam(function_of(call), ITEM_BLOCK), (unsigned)LLVMConstIntGetZExtValue(dimension));
    return add_indices(origin, call_builtin("_Z12get_group_idj", ir.i64, VALUES(dimension)));
}

static LLVMValueRef local_size(LLVMValueRef call, const void *unused) {
    (void)unused;
    return call_builtin("_Z14get_local_sizej", ir.i64, VALUES(LLVMGetOperand(call, 0)));
}

static LLVMValueRef barrier(LLVMValueRef call, const void *unused) {
    (void)call, (void)unused;
    LLVMValueRef scope = int32(SPIRV_GROUP_SCOPE), semantics = int32(SPIRV_SEQUENTIAL | SPIRV_ALL_MEMORY);
    LLVMValueRef builtin =
        callee_of(call_builtin("_Z22__spirv_ControlBarrieriii", ir.void_type, VALUES(scope, scope, semantics)));
    add_attribute(builtin, LLVMAttributeFunctionIndex, "convergent", 0);
    add_attribute(builtin, LLVMAttributeFunctionIndex, "nomerge", 0);
    return NULL;
}

static LLVMValueRef find_local_memory(void) { return call_named(LOCAL_BASE_FUNCTION, ir.pointer, NULL, 0); }

static LLVMValueRef past_variables(LLVMValueRef call, const void *layout) {
    (void)call;
    return offset_pointer(find_local_memory(), int64(((const local_layout *)layout)->bytes));
}

uint32_t lower_group_item(const kernel *of) {
    fix_subgroup_size(of, 1);
    stop_together(of, true);
    // PoCL aborts on a barrier in a loop with several entrances.
    if (calls_in(of->item, BARRIER_FUNCTION).count) run_function_passes(of->item, "lower-switch,fix-irreducible");
    local_layout layout = lay_out_locals(of);
    move_to_start(of->item);
    FOR_EACH (each, layout.variables) each->place = offset_pointer(find_local_memory(), int64((int64_t)each->offset));
    move_locals(of->item, &layout);
    replace_marker(of, LOCAL_MEMORY_FUNCTION, past_variables, &layout);
    replace_marker(of, GROUP_ID_FUNCTION, group_id, NULL);
    replace_marker(of, LOCAL_SIZE_FUNCTION, local_size, NULL);
    replace_marker(of, BARRIER_FUNCTION, barrier, NULL);
    return layout.bytes;
}
