// The back end folds one conversion of an integer into the next, and gives the result a wrong type. So no such pair is
// left for it.
#include "compiler/ir/build.h"
#include "compiler/targets/spirv/passes.h"

static bool is_conversion(LLVMValueRef value) {
    return LLVMIsATruncInst(value) || LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
}

static LLVMValueRef merge(LLVMValueRef outer, LLVMValueRef inner) {
    LLVMValueRef value = resize(LLVMGetOperand(inner, 0), width_of(outer), LLVMIsASExtInst(inner));
    if (LLVMIsATruncInst(outer)) return value;
    LLVMValueRef spare = like(value, width_of(outer) - width_of(inner));
    if (LLVMIsASExtInst(outer)) return LLVMBuildAShr(ir.builder, shift_left(value, spare), spare, "");
    return both(value, shift_right(like(value, -1), spare));
}

void merge_conversions(LLVMModuleRef module) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        value_list instructions = instructions_of(module);
        FOR_EACH (each, instructions) {
            if (!is_conversion(*each) || !is_conversion(LLVMGetOperand(*each, 0))) continue;
            LLVMPositionBuilderBefore(ir.builder, *each);
            replace_instruction(*each, merge(*each, LLVMGetOperand(*each, 0)));
            has_changed = true;
        }
    }
    run_passes(module, "function(adce)", NULL);
}
