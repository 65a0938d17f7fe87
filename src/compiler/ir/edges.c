#include "compiler/ir/edges.h"

#include "compiler/ir/build.h"

bool is_among(block_list blocks, LLVMBasicBlockRef block) {
    FOR_EACH (each, blocks)
        if (*each == block) return true;
    return false;
}

bool comes_after(block_list earlier, LLVMBasicBlockRef block) {
    value_list branches = users_of(LLVMBasicBlockAsValue(block));
    FOR_EACH (each, branches)
        if (!is_among(earlier, LLVMGetInstructionParent(*each))) return false;
    return true;
}

LLVMValueRef is_entered(edge_list edges, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    LLVMValueRef condition = NULL;
    FOR_EACH (each, edges)
        if (each->to == to && (!from || each->from == from))
            condition = condition ? either(condition, each->is_taken) : each->is_taken;
    return condition ? condition : LLVMConstInt(ir.i1, 1, false);
}

// A select, since a condition may be poison where its block would not have run.
void note_edges(edge_list *edges, LLVMValueRef branch, LLVMValueRef runs) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        LLVMValueRef is_taken = runs;
        if (LLVMIsConditional(branch)) {
            LLVMValueRef condition = LLVMGetCondition(branch);
            is_taken = choose(runs, i ? LLVMBuildNot(ir.builder, condition, "") : condition, LLVMConstNull(ir.i1));
        }
        APPEND(*edges, (edge){LLVMGetInstructionParent(branch), LLVMGetSuccessor(branch, i), is_taken});
    }
}
