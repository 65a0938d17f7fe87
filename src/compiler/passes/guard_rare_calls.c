#include "compiler/passes/guard_rare_calls.h"

#include "compiler/ir/build.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/passes/debugging.h"

#define RARE_SECTION "heddle_rare" // as in device/math/real.h

static bool is_rare(LLVMValueRef function) {
    return function && LLVMGetSection(function) && equals(LLVMGetSection(function), RARE_SECTION);
}

static LLVMValueRef guard_of(LLVMValueRef rare) {
    const char *name = format(GUARD_PREFIX "%s", name_of(rare));
    LLVMValueRef guard = LLVMGetNamedFunction(LLVMGetGlobalParent(rare), name);
    if (guard) return guard;

    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir.builder);
    unsigned count = GUARD_ARGUMENTS + LLVMCountParams(rare);
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, count), result = LLVMGetReturnType(LLVMGlobalGetValueType(rare));
    types[GUARD_IS_NEEDED] = ir.i1;
    types[GUARD_OTHERWISE] = result;
    LLVMGetParamTypes(LLVMGlobalGetValueType(rare), types + GUARD_ARGUMENTS);
    guard = begin_function(LLVMGetGlobalParent(rare), name, result, types, count);
    LLVMSetLinkage(guard, LLVMLinkOnceODRLinkage); // or the optimiser would change its parameters
    static const char *const traits[] = {"noinline", "memory", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(traits); i++) add_attribute(guard, LLVMAttributeFunctionIndex, traits[i], 0);
    set_string_attribute(guard, "no-builtins", "");

    LLVMValueRef *parameters = NEW_ARRAY(LLVMValueRef, count);
    LLVMGetParams(guard, parameters);
    LLVMBasicBlockRef usual = new_block("");
    continue_if(parameters[GUARD_IS_NEEDED], usual);
    mark_rare(LLVMGetInsertBlock(ir.builder));
    LLVMBuildRet(ir.builder, call(rare, parameters + GUARD_ARGUMENTS, count - GUARD_ARGUMENTS));
    move_to(usual);
    LLVMBuildRet(ir.builder, parameters[GUARD_OTHERWISE]);
    move_to(here);
    return guard;
}

// Each after its predecessors. The blocks of a loop are left out, and all that follow.
static block_list ordered_blocks(LLVMValueRef function) {
    block_list order = {0};
    APPEND(order, LLVMGetEntryBasicBlock(function));
    for (size_t i = 0; i < order.count; i++) {
        block_list next = successors_of(order.items[i]);
        FOR_EACH (each, next)
            if (!is_among(order, *each) && comes_after(order, *each)) APPEND(order, *each);
    }
    return order;
}

// The library's functions on numbers take any argument, and have no effects.
static bool is_harmless(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem)
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 1));
    if (LLVMIsATerminatorInst(instruction)) return opcode == LLVMBr;
    if (opcode == LLVMCall && LLVMTypeOf(instruction) == ir.void_type) return false;
    for (int i = 0; i < LLVMGetNumOperands(instruction) - (opcode == LLVMCall); i++)
        if (is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i)))) return false;
    return true;
}

// Only the first block and the last are sure to run.
static bool can_straighten(LLVMValueRef function, block_list order) {
    if (order.count != LLVMCountBasicBlocks(function) || order.count == 1 ||
        !LLVMIsABranchInst(LLVMGetBasicBlockTerminator(order.items[0])))
        return false;
    for (size_t i = 1; i + 1 < order.count; i++)
        FOR_EACH_IN_BLOCK (each, order.items[i])
            if (!is_harmless(each)) return false;
    return true;
}

// A guard chooses between its results anyway, so it can stand for a select.
static LLVMValueRef merge(edge_list edges, LLVMValueRef phi) {
    LLVMValueRef result = NULL;
    value_list guards = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMValueRef is_taken = is_entered(edges, LLVMGetIncomingBlock(phi, i), LLVMGetInstructionParent(phi));
        if (LLVMIsAInstruction(value) && calls_guard(value) && LLVMGetOperand(value, GUARD_IS_NEEDED) == is_taken)
            APPEND(guards, LLVMInstructionClone(value));
        else
            result = result ? choose(is_taken, value, result) : value;
    }
    FOR_EACH (each, guards) {
        if (result) LLVMSetOperand(*each, GUARD_OTHERWISE, result);
        LLVMInsertIntoBuilder(ir.builder, *each);
        result = *each;
    }
    return result;
}

static LLVMValueRef call_guard(LLVMValueRef rare_call, LLVMValueRef is_needed) {
    value_list arguments = {0};
    APPEND(arguments, is_needed);
    APPEND(arguments, LLVMConstNull(LLVMTypeOf(rare_call)));
    for (unsigned i = 0; i < LLVMGetNumArgOperands(rare_call); i++) APPEND(arguments, LLVMGetOperand(rare_call, i));
    return call(guard_of(callee_of(rare_call)), arguments.items, (unsigned)arguments.count);
}

// Where it would not have run, its operands may be poison, which a call must not be given.
static void move_here(LLVMValueRef instruction) {
    LLVMInstructionRemoveFromParent(instruction);
    if (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction))
        for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
            LLVMSetOperand(instruction, i, LLVMBuildFreeze(ir.builder, LLVMGetOperand(instruction, i), ""));
    LLVMInsertIntoBuilder(ir.builder, instruction);
}

static void straighten(block_list order) {
    move_to(LLVMInsertBasicBlockInContext(ir.context, order.items[0], ""));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    edge_list edges = {0};
    FOR_EACH (block, order) {
        LLVMValueRef runs = is_entered(edges, NULL, *block);
        for (LLVMValueRef each; (each = LLVMGetFirstInstruction(*block));) {
            if (LLVMIsABranchInst(each)) {
                note_edges(&edges, each, runs);
                LLVMInstructionEraseFromParent(each);
            } else if (LLVMIsAPHINode(each)) {
                replace_instruction(each, merge(edges, each));
            } else if (is_rare(callee_of(each))) {
                replace_instruction(each, call_guard(each, runs));
            } else {
                move_here(each);
            }
        }
    }
    FOR_EACH (block, order) LLVMDeleteBasicBlock(*block);
}

static bool calls_rare(LLVMValueRef function) {
    FOR_EACH_INSTRUCTION (each, function)
        if (is_rare(callee_of(each))) return true;
    return false;
}

void guard_rare_calls(LLVMModuleRef module) {
    value_list callers = {0};
    FOR_EACH_FUNCTION (function, module)
        if (!debugging.is_stepped && !is_rare(function) && calls_rare(function)) APPEND(callers, function);
    FOR_EACH (each, callers) {
        block_list order = ordered_blocks(*each);
        if (can_straighten(*each, order)) straighten(order);
    }
    FOR_EACH_FUNCTION (function, module)
        if (is_rare(function)) LLVMSetSection(function, "");
}

void release_guards(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module) {
        if (!is_guard(function)) continue;
        make_internal(function);
        force_inline(function);
    }
}
