#include "compiler/targets/cpu/shared_loads.h"

#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/device_constants.h"

#define MARK "heddle.shared"

static bool may_order_loads(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction)) return LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction);
    if (LLVMIsACallInst(instruction)) return !is_annotation(instruction) && !touches_no_memory(instruction);
    return LLVMIsAStoreInst(instruction) || LLVMIsAtomic(instruction);
}

bool mark_shared_loads(const kernel *of) {
    item_analysis analysis = {.of = of};
    bool has_any = false;
    LLVMValueRef each = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(of->item));
    for (; each && !may_order_loads(each); each = LLVMGetNextInstruction(each)) {
        if (!LLVMIsALoadInst(each) || varies(&analysis, each)) continue;
        LLVMValueRef array = array_of(LLVMGetOperand(each, 0));
        if (!LLVMIsALoadInst(array) || is_launch_data(of, array)) continue; // only memory that the caller gave
        set_metadata(each, MARK, LLVMMDNodeInContext2(ir.context, NULL, 0));
        has_any = true;
    }
    return has_any;
}

// The block by which all paths first reach `head`, if that leads nowhere else.
static LLVMBasicBlockRef only_way_into(LLVMBasicBlockRef head) {
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(head)), way = NULL;
    value_map seen = {0};
    block_list reached = {0};
    if (start != head) APPEND(reached, start);
    for (size_t i = 0; i < reached.count; i++) {
        block_list next = successors_of(reached.items[i]);
        FOR_EACH (each, next) {
            if (*each == head) {
                if (way || next.count > 1) return NULL;
                way = reached.items[i];
            } else if (!map_get(&seen, LLVMBasicBlockAsValue(*each))) {
                map_put(&seen, LLVMBasicBlockAsValue(*each), *each);
                APPEND(reached, *each);
            }
        }
    }
    return way;
}

void hoist_shared_loads(LLVMValueRef entry) {
    run_function_passes(entry, "sroa,early-cse,simplifycfg,loop-mssa(loop-rotate,licm)");
    value_list loads = {0};
    FOR_EACH_INSTRUCTION (each, entry)
        if (LLVMIsALoadInst(each) && metadata_of(each, MARK)) APPEND(loads, each);
    FOR_EACH (load, loads) {
        LLVMBasicBlockRef head = LLVMGetInstructionParent(*load);
        LLVMValueRef address = LLVMGetOperand(*load, 0);
        if (LLVMIsAInstruction(address) && LLVMGetInstructionParent(address) == head) continue;
        LLVMBasicBlockRef before = only_way_into(head);
        if (!before) continue;
        LLVMInstructionRemoveFromParent(*load);
        LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(before));
        LLVMInsertIntoBuilder(ir.builder, *load);
    }
}
