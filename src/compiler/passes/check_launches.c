// Finds, while it can still name the line, host code that calls a kernel or launches something else.
// The runtime catches what goes through pointers or other files.
#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"
#include "compiler/passes/passes.h"

static void mark_reached(LLVMValueRef function, value_map *reached) {
    if (!function || map_get(reached, function)) return;
    map_put(reached, function, function);
    FOR_EACH_INSTRUCTION (each, function) mark_reached(callee_of(each), reached);
}

// In unoptimised code, hd_launch's two last calls follow each other in one block.
static bool is_launched(LLVMValueRef call) {
    for (LLVMValueRef next = LLVMGetNextInstruction(call); next; next = LLVMGetNextInstruction(next))
        if (LLVMIsACallInst(next) && !LLVMIsAIntrinsicInst(next))
            return callee_of(next) && is_one_of(name_of(callee_of(next)), LAUNCH_END_FUNCTIONS);
    return false;
}

static void check_call(LLVMValueRef call, LLVMValueRef callee) {
    const char *name = name_of(callee);
    if (!is_marked_kernel(callee)) {
        if (!LLVMIsDeclaration(callee) && is_launched(call))
            error_at(place_of(call), "'%s' is launched, but is not a kernel; write HD_KERNEL before it", name);
        return;
    }
    // With -fexceptions, the launch's end may be an `invoke`.
    if (!is_launched(call) && !LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call))))
        error_at(place_of(call), "kernel '%s' is called directly; write hd_launch(queue, range, %s, arguments...)",
                 name, name);
}

void check_launches(LLVMModuleRef module, kernel_list kernels) {
    value_map kernel_side = {0};
    FOR_EACH (each, kernels) mark_reached(each->function, &kernel_side);
    FOR_EACH_FUNCTION (function, module) {
        if (map_get(&kernel_side, function)) continue;
        FOR_EACH_INSTRUCTION (each, function)
            if (callee_of(each)) check_call(each, callee_of(each));
    }
    stop_on_errors();
}
