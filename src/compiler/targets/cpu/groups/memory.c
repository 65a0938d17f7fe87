#include "compiler/targets/cpu/groups/memory.h"

#include "compiler/ir/flow.h"
#include "compiler/markers.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/local_memory.h"

static bool is_plain(LLVMValueRef access) { return !LLVMGetVolatile(access) && !LLVMIsAtomic(access); }
bool is_plain_load(LLVMValueRef instruction) { return LLVMIsALoadInst(instruction) && is_plain(instruction); }
bool is_plain_store(LLVMValueRef instruction) { return LLVMIsAStoreInst(instruction) && is_plain(instruction); }

LLVMValueRef address_in(LLVMValueRef access) { return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0); }

static memory memory_of_origin(LLVMValueRef origin) {
    if (is_local_variable(origin)) return (memory){LOCAL_MEMORY, origin};
    if (is_call_of(origin, LOCAL_MEMORY_FUNCTION)) return (memory){LOCAL_MEMORY, callee_of(origin)};
    if (LLVMIsAAllocaInst(origin)) return (memory){PRIVATE_MEMORY, origin};
    if (LLVMIsAArgument(origin) || (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin)))
        return (memory){CONSTANT_MEMORY, NULL};
    bool is_argument = LLVMIsALoadInst(origin) && LLVMIsAArgument(array_of(address_in(origin)));
    return (memory){is_argument ? GLOBAL_MEMORY : UNKNOWN_MEMORY, NULL};
}

static void find_origins(LLVMValueRef pointer, value_map *seen, value_list *origins) {
    if (map_get(seen, pointer)) return;
    map_put(seen, pointer, pointer);
    if (LLVMIsAGetElementPtrInst(pointer) ||
        (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr)) {
        find_origins(LLVMGetOperand(pointer, 0), seen, origins);
    } else if (LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer)) {
        for (int i = LLVMIsASelectInst(pointer) ? 1 : 0; i < LLVMGetNumOperands(pointer); i++)
            find_origins(LLVMGetOperand(pointer, (unsigned)i), seen, origins);
    } else if (!LLVMIsUndef(pointer)) {
        APPEND(*origins, pointer);
    }
}

memory memory_of(LLVMValueRef pointer) {
    value_list origins = {0};
    find_origins(pointer, &(value_map){0}, &origins);
    memory common = origins.count ? memory_of_origin(origins.items[0]) : (memory){0};
    FOR_EACH (each, origins) {
        memory other = memory_of_origin(*each);
        if (other.kind != common.kind) common.kind = UNKNOWN_MEMORY;
        if (other.object != common.object) common.object = NULL;
    }
    return common;
}

bool may_overlap(memory a, memory b) {
    if (a.kind == CONSTANT_MEMORY || b.kind == CONSTANT_MEMORY) return false;
    if (a.kind == UNKNOWN_MEMORY || b.kind == UNKNOWN_MEMORY) return true;
    return a.kind == b.kind && (!a.object || !b.object || a.object == b.object);
}

bool is_at_fixed_offset(LLVMValueRef address) {
    for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0))
        for (int i = 1; i < LLVMGetNumOperands(address); i++)
            if (!LLVMIsAConstant(LLVMGetOperand(address, (unsigned)i))) return false;
    return LLVMIsAArgument(address);
}
