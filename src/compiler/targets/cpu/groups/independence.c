// What follows from one thread's running all of a group's items.
#include "compiler/ir/build.h"
#include "compiler/targets/cpu/groups/item_loops.h"
#include "compiler/targets/cpu/groups/memory.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

static bool is_strided(group_builder *group, LLVMValueRef access) {
    progression address = progression_of(group->strides, address_in(access));
    uint64_t bytes =
        store_size(module_of(access), LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access));
    return !address.is_linear || (address.stride && (uint64_t)llabs(address.stride) != bytes);
}

// As order_may_be_lost explains, a store and a later access to the same memory must not be strided. Only a loop
// with no inner one is vectorised, so the order of the nodes is that of the code.
static bool may_be_reordered(group_builder *group, LLVMValueRef store, LLVMValueRef other) {
    const uniformity *known = group->all->known;
    if (store == other || !may_overlap(memory_of(address_in(store)), memory_of(address_in(other)))) return false;
    for (LLVMValueRef at = store; at; at = LLVMGetPreviousInstruction(at))
        if (at == other) return false;
    if (node_of(known, LLVMGetInstructionParent(other))->number <
        node_of(known, LLVMGetInstructionParent(store))->number)
        return false;
    return is_strided(group, store) || is_strided(group, other);
}

bool is_parallel(group_builder *group, const segment *part) {
    value_list accesses = {0};
    FOR_EACH (at, part->nodes) {
        FOR_EACH_IN_BLOCK (each, (*at)->block) {
            if (!is_varying(group->all->known, each)) continue;
            if (is_plain_load(each) || is_plain_store(each))
                APPEND(accesses, each);
            else if (LLVMIsAtomic(each))
                return false;
        }
    }
    FOR_EACH (store, accesses)
        for (size_t i = 0; LLVMIsAStoreInst(*store) && i < accesses.count; i++)
            if (may_be_reordered(group, *store, accesses.items[i])) return false;
    return true;
}

LLVMValueRef build_plain_twin(LLVMValueRef atomic) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir.builder);
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(ir.builder);
    LLVMValueRef copy = LLVMInstructionClone(atomic);
    LLVMInstructionSetDebugLoc(copy, NULL);
    unsigned count = (unsigned)LLVMGetNumOperands(atomic);
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) types[i] = LLVMTypeOf(LLVMGetOperand(atomic, i));
    LLVMValueRef twin = begin_function(module_of(atomic), "hd.local_atomic", LLVMTypeOf(atomic), types, count);
    force_inline(twin);
    for (unsigned i = 0; i < count; i++) LLVMSetOperand(copy, i, LLVMGetParam(twin, i));
    LLVMInsertIntoBuilder(ir.builder, copy);
    LLVMBuildRet(ir.builder, LLVMIsAStoreInst(copy) ? NULL : copy);
    run_function_passes(twin, "lower-atomic");
    move_to(here);
    LLVMSetCurrentDebugLocation2(ir.builder, location);
    return twin;
}
