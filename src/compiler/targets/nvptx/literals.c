// An instruction has room for a double's upper half. For sm_90, ptxas builds any other double with two moves, at each
// use, so a polynomial spends two thirds of its time on them. One from constant memory is one load, which leaves a
// loop.
#include "compiler/targets/nvptx/literals.h"

#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"

#include <llvm-c/DebugInfo.h>

// The table takes at most a quarter of constant memory, which leaves room for the assembler's own.
enum { CONSTANT_SPACE = 4, MOST_LITERALS = 2048 };

static bool is_arithmetic(LLVMValueRef instruction) {
    LLVMOpcode code = LLVMGetInstructionOpcode(instruction);
    return code == LLVMFAdd || code == LLVMFSub || code == LLVMFMul || code == LLVMFCmp ||
           calls_intrinsic(instruction, "fma.f64 fmuladd.f64");
}

static bool is_long_literal(LLVMValueRef value) {
    return LLVMIsAConstantFP(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind &&
           (uint32_t)LLVMConstIntGetZExtValue(LLVMConstBitCast(value, ir.i64));
}

static size_t place_in(value_list literals, LLVMValueRef value) {
    size_t place = 0;
    while (place < literals.count && literals.items[place] != value) place++;
    return place;
}

static void load_literals(LLVMValueRef instruction, value_list literals, LLVMValueRef table) {
    LLVMPositionBuilderBefore(ir.builder, instruction);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(instruction));
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        size_t place = is_long_literal(operand) ? place_in(literals, operand) : literals.count;
        if (place < literals.count)
            LLVMSetOperand(instruction, i, load_at(LLVMTypeOf(operand), table, place * sizeof(double), sizeof(double)));
    }
}

// ptxas would hoist such a loop's loads to the kernel's start, where they cost every thread its registers.
static value_map blocks_from_seldom_loops(value_list instructions) {
    value_map found = {0};
    block_list open = {0};
    FOR_EACH (each, instructions)
        if (has_loop_property(*each, SELDOM_LOOP)) APPEND(open, LLVMGetInstructionParent(*each));
    while (open.count) {
        LLVMBasicBlockRef block = open.items[--open.count];
        if (map_get(&found, LLVMBasicBlockAsValue(block))) continue;
        map_put(&found, LLVMBasicBlockAsValue(block), block);
        block_list next = successors_of(block);
        FOR_EACH (each, next) APPEND(open, *each);
    }
    return found;
}

void pool_literals(LLVMModuleRef module) {
    value_list instructions = instructions_of(module), users = {0}, literals = {0};
    value_map seldom = blocks_from_seldom_loops(instructions);
    FOR_EACH (each, instructions)
        if (is_arithmetic(*each) && !map_get(&seldom, LLVMBasicBlockAsValue(LLVMGetInstructionParent(*each))))
            APPEND(users, *each);
    FOR_EACH (each, users)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*each) && literals.count < MOST_LITERALS; i++) {
            LLVMValueRef operand = LLVMGetOperand(*each, i);
            if (is_long_literal(operand) && place_in(literals, operand) == literals.count) APPEND(literals, operand);
        }
    if (!literals.count) return;

    LLVMValueRef values = LLVMConstArray2(LLVMTypeOf(literals.items[0]), literals.items, literals.count);
    LLVMValueRef table = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(values), "hd_literals", CONSTANT_SPACE);
    LLVMSetInitializer(table, values);
    LLVMSetAlignment(table, sizeof(double));
    LLVMSetGlobalConstant(table, true);
    LLVMSetExternallyInitialized(table, true); // or the code generator would fold the loads
    FOR_EACH (each, users) load_literals(*each, literals, table);
}
