#include "compiler/ir/flow.h"

#include "compiler/ir/build.h"
#include "compiler/support/report.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

block_list successors_of(LLVMBasicBlockRef block) {
    block_list successors = {0};
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) APPEND(successors, LLVMGetSuccessor(branch, i));
    return successors;
}

// The old block keeps its terminator, so the phis of its successors stay right.
LLVMBasicBlockRef split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction),
                      head = LLVMInsertBasicBlockInContext(ir.context, tail, "");
    value_list branches = users_of(LLVMBasicBlockAsValue(tail));
    FOR_EACH (branch, branches)
        for (unsigned i = 0; i < LLVMGetNumSuccessors(*branch); i++)
            if (LLVMGetSuccessor(*branch, i) == tail) LLVMSetSuccessor(*branch, i, head);
    move_to(head);
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(ir.builder, first);
    }
    LLVMBuildBr(ir.builder, tail);
    return head;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first)) first = LLVMGetNextInstruction(first);
    return first;
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
    unsigned way = 0;
    while (LLVMGetIncomingBlock(phi, way) != from) way++;
    return LLVMGetIncomingValue(phi, way);
}

bool branches_back(LLVMValueRef function) {
    value_map passed = {0};
    FOR_EACH_BLOCK (block, function) {
        map_put(&passed, LLVMBasicBlockAsValue(block), block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (map_get(&passed, LLVMBasicBlockAsValue(LLVMGetSuccessor(branch, i)))) return true;
    }
    return false;
}

void reopen(LLVMBasicBlockRef block) {
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
    move_to(block);
}

void move_to_start(LLVMValueRef function) {
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first)) first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(ir.builder, first);
}

bool is_call_of(LLVMValueRef instruction, const char *name) {
    return callee_of(instruction) && equals(name_of(callee_of(instruction)), name);
}

value_list calls_in(LLVMValueRef function, const char *name) {
    value_list calls = {0};
    FOR_EACH_INSTRUCTION (each, function)
        if (is_call_of(each, name)) APPEND(calls, each);
    return calls;
}

void run_function_passes(LLVMValueRef function, const char *passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPassesOnFunction(function, passes, NULL, options);
    if (error) fatal("this LLVM lacks a pass (%s); rebuild Heddle", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}
