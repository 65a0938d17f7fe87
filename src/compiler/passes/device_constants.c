#include "compiler/passes/device_constants.h"

#include "compiler/ir/debug_info.h"
#include "compiler/passes/annotations.h"

#include <llvm-c/Target.h>
#include <string.h>

#define PREFIX "hd.constant."

// One that is const cannot be set, and is an ordinary constant.
bool is_device_constant(LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) && is_in_section(global, CONSTANT_SECTION) &&
           (!LLVMIsGlobalConstant(global) || LLVMIsDeclaration(global));
}

uint64_t constant_size(LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(global)), type) : 0;
}

void detach_constant(LLVMValueRef global) {
    bool is_static = LLVMGetLinkage(global) == LLVMInternalLinkage;
    set_name(global, format(PREFIX "%s%s", name_of(global), is_static ? STATIC_ENDING : ""));
    make_internal(global);
    LLVMSetInitializer(global, NULL);
    LLVMSetLinkage(global, LLVMExternalLinkage);
}

const char *symbol_of_constant(LLVMValueRef detached) { return format("%s", name_of(detached) + strlen(PREFIX)); }

// One inside a function is "function.name".
const char *source_name_of(const char *symbol) {
    const char *ending = strstr(symbol, STATIC_ENDING ".");
    if (ends_with(symbol, STATIC_ENDING)) ending = symbol + strlen(symbol) - strlen(STATIC_ENDING);
    const char *name = ending ? copy_text(symbol, (size_t)(ending - symbol)) : symbol, *dot = strchr(name, '.');
    return dot ? copy_text(dot + 1, strcspn(dot + 1, ".")) : name;
}

static LLVMValueRef constant_behind(LLVMValueRef pointer, value_map *visited);

static LLVMValueRef constant_passed_as(LLVMValueRef parameter, value_map *visited) {
    LLVMValueRef function = LLVMGetParamParent(parameter), found = NULL;
    unsigned index = 0;
    while (LLVMGetParam(function, index) != parameter) index++;
    if (find_attribute(function, 1 + index, "byval")) return NULL;
    value_list users = users_of(function);
    FOR_EACH (user, users)
        if (!found && callee_of(*user) == function && index < LLVMGetNumArgOperands(*user))
            found = constant_behind(LLVMGetOperand(*user, index), visited);
    return found;
}

static LLVMValueRef constant_returned_by(LLVMValueRef function, value_map *visited) {
    LLVMValueRef found = NULL;
    FOR_EACH_INSTRUCTION (each, function)
        if (!found && LLVMIsAReturnInst(each) && LLVMGetNumOperands(each))
            found = constant_behind(LLVMGetOperand(each, 0), visited);
    return found;
}

// One that the pointer may lead into, as far as that shows without following it through memory.
static LLVMValueRef constant_behind(LLVMValueRef pointer, value_map *visited) {
    if (is_device_constant(pointer)) return pointer;
    if (!is_pointer(LLVMTypeOf(pointer)) || map_get(visited, pointer)) return NULL;
    map_put(visited, pointer, pointer);
    if (LLVMIsAArgument(pointer)) return constant_passed_as(pointer, visited);
    if (callee_of(pointer)) return constant_returned_by(callee_of(pointer), visited);
    bool is_derived = LLVMIsAConstantExpr(pointer) || LLVMIsAGetElementPtrInst(pointer) || LLVMIsAPHINode(pointer) ||
                      LLVMIsASelectInst(pointer) || LLVMIsACastInst(pointer) || LLVMIsAFreezeInst(pointer);
    LLVMValueRef found = NULL;
    for (int i = 0; is_derived && !found && i < LLVMGetNumOperands(pointer); i++)
        found = constant_behind(LLVMGetOperand(pointer, (unsigned)i), visited);
    return found;
}

static LLVMValueRef written_address(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction)) return LLVMGetOperand(instruction, 1);
    bool writes = LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
                  calls_intrinsic(instruction, "memcpy.* memmove.* memset.*");
    return writes ? LLVMGetOperand(instruction, 0) : NULL;
}

const char *complaint_about_constants(LLVMValueRef instruction) {
    LLVMValueRef address = written_address(instruction);
    LLVMValueRef written = address ? constant_behind(address, &(value_map){0}) : NULL;
    if (!written) return NULL;
    return format("writes to '%s', which is HD_CONSTANT; set it on the host with hd_constant_set, or use memory from "
                  "hd_alloc",
                  source_name_of(symbol_of_constant(written)));
}
