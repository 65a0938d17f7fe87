// Replaces hd_global_id and hd_global_size, which by now stand only in items, with the items' parameters.
#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/passes.h"

#include <llvm-c/DebugInfo.h>

static void resolve_calls(LLVMModuleRef module, const char *name, bool is_size) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    value_list calls = function ? users_of(function) : (value_list){0};
    FOR_EACH (each, calls) {
        LLVMValueRef item = function_of(*each), dimension = LLVMGetOperand(*each, 0), result = int64(is_size);
        LLVMPositionBuilderBefore(ir.builder, *each);
        for (unsigned d = 0; d < 3; d++) {
            LLVMValueRef value =
                is_size ? load_range_size(LLVMGetParam(item, ITEM_BLOCK), d) : LLVMGetParam(item, ITEM_X + d);
            result =
                choose(compare(dimension, LLVMIntEQ, LLVMConstInt(LLVMTypeOf(dimension), d, false)), value, result);
        }
        replace_instruction(*each, result);
    }
}

void resolve_indices(LLVMModuleRef module) {
    LLVMStripModuleDebugInfo(module);
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    resolve_calls(module, GLOBAL_ID_FUNCTION, false);
    resolve_calls(module, GLOBAL_SIZE_FUNCTION, true);

    run_passes(module, "function(instcombine<no-verify-fixpoint>,early-cse,simplifycfg),globaldce", NULL);
}
