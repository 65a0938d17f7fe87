// Replaces the functions of markers.h, which by now stand only in items, with the items' parameters and launch blocks.
#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/groups.h"

static LLVMValueRef block_of(const kernel *of) { return LLVMGetParam(of->item, ITEM_BLOCK); }

static LLVMValueRef parameter(const kernel *of, unsigned d) { return LLVMGetParam(of->item, ITEM_X + d); }
static LLVMValueRef range_size(const kernel *of, unsigned d) { return load_item_range(of, block_of(of), d); }

static LLVMValueRef group_id(const kernel *of, unsigned d) {
    (void)of;
    return call_marker(GROUP_ID_FUNCTION, ir.i64, VALUES(int32(d)));
}

static LLVMValueRef local_size(const kernel *of, unsigned d) {
    (void)of;
    return call_marker(LOCAL_SIZE_FUNCTION, ir.i64, VALUES(int32(d)));
}

static LLVMValueRef in_items(const kernel *of, LLVMValueRef groups, unsigned d) {
    LLVMValueRef items = LLVMBuildNUWMul(ir.builder, groups, local_size(of, d), "");
    LLVMSetNSW(items, true);
    return items;
}

static LLVMValueRef global_id(const kernel *of, unsigned d) {
    return uses_groups(of) ? add_indices(in_items(of, group_id(of, d), d), parameter(of, d)) : parameter(of, d);
}

static LLVMValueRef global_size(const kernel *of, unsigned d) {
    return uses_groups(of) ? in_items(of, range_size(of, d), d) : range_size(of, d);
}

static const struct {
    const char *name;
    LLVMValueRef (*in_dimension)(const kernel *of, unsigned d);
    int beyond;
} indices[] = {{GLOBAL_ID_FUNCTION, global_id, 0}, {GLOBAL_SIZE_FUNCTION, global_size, 1},
               {LOCAL_ID_FUNCTION, parameter, 0},  {LOCAL_SIZE_FUNCTION, local_size, 1},
               {GROUP_ID_FUNCTION, group_id, 0},   {GROUP_COUNT_FUNCTION, range_size, 1}};

static void resolve_index(const kernel *of, LLVMValueRef call, size_t which) {
    LLVMValueRef dimension = LLVMGetOperand(call, 0), result = int64(indices[which].beyond);
    for (unsigned d = 0; d < 3; d++)
        result = choose(compare(dimension, LLVMIntEQ, like(dimension, d)), indices[which].in_dimension(of, d), result);
    replace_instruction(call, result);
}

static void resolve_fence(LLVMValueRef call, const char *scope) {
    build_fence(LLVMAtomicOrderingSequentiallyConsistent, scope);
    LLVMInstructionEraseFromParent(call);
}

static void resolve_field(kernel *of, LLVMValueRef call, size_t offset, uint32_t use) {
    of->uses |= use;
    replace_instruction(call, load_at(LLVMTypeOf(call), block_of(of), offset, HD_BLOCK_ALIGNMENT));
}

static void resolve(kernel *of, LLVMValueRef call) {
    const char *name = name_of(callee_of(call));
    LLVMPositionBuilderBefore(ir.builder, call);
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        if (equals(name, indices[i].name)) resolve_index(of, call, i);
    if (equals(name, MESSAGES_FUNCTION)) resolve_field(of, call, offsetof(hd_launch_block, messages), HD_USES_MESSAGES);
    if (equals(name, FENCE_FUNCTION)) resolve_fence(call, "");
    if (equals(name, GROUP_FENCE_FUNCTION)) resolve_fence(call, GROUP_SCOPE);
    if (equals(name, STOP_FUNCTION) && !uses_groups(of)) return_instead(call);
}

void resolve_markers(LLVMModuleRef module, kernel_list kernels) {
    note_barrier_places(module);
    trim_debug_info(module);
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    FOR_EACH (of, kernels) {
        if (debugging.is_stepped) show_indices(of);
        value_list calls = {0};
        FOR_EACH_INSTRUCTION (each, of->item)
            if (callee_of(each) && is_marker(callee_of(each))) APPEND(calls, each);
        FOR_EACH (each, calls) resolve(of, *each);
        remove_attribute(of->item, LLVMAttributeFunctionIndex, "noreturn");
        remove_attribute(of->item, LLVMAttributeFunctionIndex, "memory");
        remove_attribute(of->item, 1 + ITEM_BLOCK, "readnone");
        mark_block_parameter(of->item, of);
    }
    FOR_EACH_FUNCTION (function, module) settle_locations(function);
    run_passes(module, "function(instcombine<no-verify-fixpoint>,early-cse,simplifycfg),globaldce", NULL);
}
