#include "compiler/passes/atomics.h"

#include <string.h>

static unsigned scope_named(const char *name) { return LLVMGetSyncScopeID(ir.context, name, strlen(name)); }

LLVMValueRef build_fence(LLVMAtomicOrdering order, const char *scope) {
    return LLVMBuildFenceSyncScope(ir.builder, order, scope_named(scope), "");
}

bool is_device_wide(LLVMValueRef atomic) { return LLVMGetAtomicSyncScopeID(atomic) == scope_named(""); }

// Gives the order that it had.
static LLVMAtomicOrdering take_order(LLVMValueRef atomic) {
    if (!LLVMIsAAtomicCmpXchgInst(atomic)) {
        LLVMAtomicOrdering order = LLVMGetOrdering(atomic);
        LLVMSetOrdering(atomic, LLVMAtomicOrderingMonotonic);
        return order;
    }
    LLVMAtomicOrdering success = LLVMGetCmpXchgSuccessOrdering(atomic), failure = LLVMGetCmpXchgFailureOrdering(atomic);
    LLVMSetCmpXchgSuccessOrdering(atomic, LLVMAtomicOrderingMonotonic);
    LLVMSetCmpXchgFailureOrdering(atomic, LLVMAtomicOrderingMonotonic);
    if (success == LLVMAtomicOrderingRelease && failure == LLVMAtomicOrderingAcquire)
        return LLVMAtomicOrderingAcquireRelease;
    return success > failure ? success : failure;
}

static void relax(LLVMValueRef atomic) {
    LLVMAtomicOrdering order = take_order(atomic);
    if (order <= LLVMAtomicOrderingMonotonic) return;
    LLVMPositionBuilderBefore(ir.builder, atomic);
    if (order != LLVMAtomicOrderingAcquire)
        build_fence(order == LLVMAtomicOrderingSequentiallyConsistent ? order : LLVMAtomicOrderingAcquireRelease, "");
    LLVMPositionBuilderBefore(ir.builder, LLVMGetNextInstruction(atomic));
    if (order != LLVMAtomicOrderingRelease && !LLVMIsAStoreInst(atomic))
        build_fence(LLVMAtomicOrderingAcquireRelease, "");
}

void relax_atomics(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        if (LLVMIsAtomic(*each) && !LLVMIsAFenceInst(*each)) relax(*each);
}

void scope_atomics(LLVMModuleRef module, const char *device_scope, const char *group_scope) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        if (LLVMIsAtomic(*each))
            LLVMSetAtomicSyncScopeID(*each, scope_named(is_device_wide(*each) ? device_scope : group_scope));
}
