#include "compiler/passes/item_copies.h"

#include "compiler/ir/build.h"

value_map item_values(const kernel *of, LLVMValueRef block, LLVMValueRef x, LLVMValueRef y, LLVMValueRef z) {
    value_map values = {0};
    LLVMValueRef parameters[ITEM_PARAMETERS] = {block, x, y, z};
    for (unsigned i = 0; i < ITEM_PARAMETERS; i++) map_put(&values, LLVMGetParam(of->item, i), parameters[i]);
    return values;
}

LLVMValueRef copy_of(const value_map *values, LLVMValueRef original) {
    LLVMValueRef copy = map_get(values, original);
    return copy ? copy : original;
}

LLVMValueRef copy_instruction(value_map *values, LLVMValueRef original) {
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(copy); i++)
        LLVMSetOperand(copy, i, copy_of(values, LLVMGetOperand(copy, i)));
    LLVMInsertIntoBuilder(ir.builder, copy);
    map_put(values, original, copy);
    return copy;
}

void drop_promises(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        LLVMSetNSW(instruction, false);
        LLVMSetNUW(instruction, false);
        break;
    case LLVMLShr:
    case LLVMAShr: LLVMSetExact(instruction, false); break;
    case LLVMOr: LLVMSetIsDisjoint(instruction, false); break;
    case LLVMZExt: LLVMSetNNeg(instruction, false); break;
    case LLVMICmp: LLVMSetICmpSameSign(instruction, false); break;
    case LLVMGetElementPtr: LLVMGEPSetNoWrapFlags(instruction, 0); break;
    default: break;
    }
}

LLVMValueRef evaluate(value_map *values, LLVMValueRef original) {
    if (!LLVMIsAInstruction(original) || map_get(values, original)) return copy_of(values, original);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(original); i++) evaluate(values, LLVMGetOperand(original, i));
    LLVMValueRef copy = copy_instruction(values, original);
    drop_promises(copy);
    return copy;
}

// An operand may stand later than its user, so this waits until all is copied.
static void connect(const value_map *values, LLVMValueRef original) {
    LLVMValueRef copy = copy_of(values, original);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(original); i++) {
        LLVMValueRef operand = copy_of(values, LLVMGetOperand(original, i));
        if (!LLVMIsAPHINode(original)) {
            LLVMSetOperand(copy, i, operand);
            continue;
        }
        LLVMValueRef from = copy_of(values, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(original, i)));
        LLVMAddIncoming(copy, &operand, (LLVMBasicBlockRef[]){LLVMValueAsBasicBlock(from)}, 1);
    }
}

LLVMValueRef copy_item(const kernel *of, const char *name) {
    LLVMValueRef copy =
        begin_function(LLVMGetGlobalParent(of->item), name, ir.void_type, TYPES(ir.pointer, ir.i64, ir.i64, ir.i64));
    mark_block_parameter(copy, of);
    value_map values = item_values(of, LLVMGetParam(copy, ITEM_BLOCK), LLVMGetParam(copy, ITEM_X),
                                   LLVMGetParam(copy, ITEM_Y), LLVMGetParam(copy, ITEM_Z));
    FOR_EACH_BLOCK (block, of->item) {
        if (block != LLVMGetEntryBasicBlock(of->item)) move_to(new_block(""));
        map_put(&values, LLVMBasicBlockAsValue(block), LLVMBasicBlockAsValue(LLVMGetInsertBlock(ir.builder)));
        FOR_EACH_IN_BLOCK (each, block) {
            if (LLVMIsAPHINode(each))
                map_put(&values, each, LLVMBuildPhi(ir.builder, LLVMTypeOf(each), ""));
            else
                copy_instruction(&values, each);
        }
    }
    FOR_EACH_INSTRUCTION (each, of->item) connect(&values, each);
    return copy;
}
