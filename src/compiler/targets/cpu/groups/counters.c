#include "compiler/targets/cpu/groups/counters.h"

#include "compiler/ir/build.h"
#include "compiler/targets/cpu/groups/memory.h"

// Where only its lower half is ever used, the upper one may differ.
static bool stands_for(LLVMValueRef value, LLVMValueRef phi) {
    if (value == phi) return true;
    value_list users = users_of(phi);
    if (before_widening(value) != phi || users.count != 1) return false;
    LLVMValueRef user = users.items[0];
    return LLVMGetInstructionOpcode(user) != LLVMShl || (!LLVMGetNSW(user) && !LLVMGetNUW(user));
}

counter counter_of(const uniformity *known, LLVMValueRef phi) {
    if (!LLVMIsAPHINode(phi) || LLVMCountIncoming(phi) != 2 || LLVMGetTypeKind(LLVMTypeOf(phi)) == LLVMVectorTypeKind)
        return (counter){0};
    for (unsigned back = 0; back < 2; back++) {
        LLVMValueRef start = LLVMGetIncomingValue(phi, !back), next = LLVMGetIncomingValue(phi, back);
        bool is_sum = LLVMIsAInstruction(next) && LLVMGetInstructionOpcode(next) == LLVMAdd;
        bool is_address = LLVMIsAGetElementPtrInst(next) && LLVMGetNumOperands(next) == 2 &&
                          LLVMTypeOf(LLVMGetOperand(next, 1)) == ir.i64;
        for (unsigned side = !is_sum; (is_sum || is_address) && side < 2; side++)
            if (stands_for(LLVMGetOperand(next, !side), phi) && !is_varying(known, LLVMGetOperand(next, side)) &&
                is_cheap(known, start))
                return (counter){phi,
                                 start,
                                 next,
                                 LLVMGetOperand(next, side),
                                 LLVMGetIncomingBlock(phi, !back),
                                 LLVMGetIncomingBlock(phi, back)};
    }
    return (counter){0};
}

void replace_counter(const counter *of, LLVMValueRef distance) {
    LLVMPositionBuilderBefore(ir.builder, first_after_phis(LLVMGetInstructionParent(of->phi)));
    if (LLVMIsAAllocaInst(distance)) distance = LLVMBuildLoad2(ir.builder, LLVMTypeOf(of->step), distance, "");
    replace_instruction(
        of->phi, is_pointer(LLVMTypeOf(of->phi))
                     ? LLVMBuildGEP2(ir.builder, LLVMGetGEPSourceElementType(of->next), of->start, &distance, 1, "")
                     : add(of->start, distance));
}

bool separate_counters(const uniformity *known) {
    LIST(counter) counters = {0};
    FOR_EACH (at, known->nodes) {
        FOR_EACH_IN_BLOCK (each, (*at)->block) {
            counter found =
                !(*at)->is_apart && !(*at)->is_join && is_varying(known, each) ? counter_of(known, each) : (counter){0};
            if (found.phi) APPEND(counters, found);
        }
    }
    FOR_EACH (each, counters) {
        LLVMPositionBuilderBefore(ir.builder, each->phi);
        LLVMValueRef distance = LLVMBuildPhi(ir.builder, LLVMTypeOf(each->step), "distance");
        LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(each->latch));
        LLVMAddIncoming(distance, (LLVMValueRef[]){like(each->step, 0), add(distance, each->step)},
                        (LLVMBasicBlockRef[]){each->before, each->latch}, 2);
        replace_counter(each, distance);
    }
    return counters.count;
}

static bool is_harmless(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (is_plain_load(instruction)) return is_at_fixed_offset(address_in(instruction));
    return only_computes_value(instruction) && opcode != LLVMCall && (opcode < LLVMUDiv || opcode > LLVMFRem);
}

// Of its operands' blocks, which all dominate it, the last. NULL if one of them varies.
static LLVMBasicBlockRef earliest_place(const uniformity *known, const value_map *hoisted, LLVMValueRef instruction) {
    const node *last = known->nodes.items[0];
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (is_varying(known, operand) && !map_get(hoisted, operand)) return NULL;
        const node *home = LLVMIsAInstruction(operand) ? node_of(known, LLVMGetInstructionParent(operand)) : last;
        if (home->number > last->number) last = home;
    }
    return last->is_apart ? NULL : last->block;
}

bool hoist_invariants(const uniformity *known) {
    value_list candidates = {0};
    FOR_EACH (at, known->nodes)
        FOR_EACH_IN_BLOCK (each, (*at)->block)
            if ((*at)->is_apart && (*at)->can_return && is_harmless(each)) APPEND(candidates, each);
    value_map hoisted = {0};
    FOR_EACH (each, candidates) {
        LLVMBasicBlockRef place = earliest_place(known, &hoisted, *each);
        if (!place) continue;
        const node *home = node_of(known, place);
        LLVMPositionBuilderBefore(ir.builder, home->barrier ? home->barrier : home->branch);
        LLVMSetCurrentDebugLocation2(ir.builder, NULL);
        LLVMInstructionRemoveFromParent(*each);
        LLVMInsertIntoBuilder(ir.builder, *each);
        map_put(&hoisted, *each, *each);
    }
    return hoisted.count;
}
