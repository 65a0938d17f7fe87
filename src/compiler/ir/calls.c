#include "compiler/ir/calls.h"

#include "compiler/ir/rare_paths.h"

#include <llvm-c/Target.h>
#include <string.h>

static unsigned kind_of(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

// Of the struct that an argument stands for, or 0.
static uint64_t struct_bytes(LLVMValueRef call, LLVMAttributeRef attribute) {
    return attribute ? store_size(module_of(call), LLVMGetTypeAttributeValue(attribute)) : 0;
}

static bool fits_argument(LLVMValueRef function, LLVMValueRef call, unsigned i) {
    static const char *const by_address[] = {"byval", "sret"};
    for (size_t k = 0; k < COUNT_OF(by_address); k++)
        if (struct_bytes(call, find_attribute(function, 1 + i, by_address[k])) !=
            struct_bytes(call, LLVMGetCallSiteEnumAttribute(call, 1 + i, kind_of(by_address[k]))))
            return false;
    return LLVMTypeOf(LLVMGetParam(function, i)) == LLVMTypeOf(LLVMGetOperand(call, i));
}

bool fits_call(LLVMValueRef function, LLVMValueRef call) {
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned count = LLVMCountParams(function), passed = LLVMGetNumArgOperands(call);
    if (LLVMGetReturnType(type) != LLVMTypeOf(call) || passed < count) return false;
    for (unsigned i = 0; i < count; i++)
        if (!fits_argument(function, call, i)) return false;
    return passed == count || LLVMIsFunctionVarArg(type);
}

bool is_indirect_call(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) || assembly_of(instruction)) return false;
    LLVMValueRef callee = callee_of(instruction);
    return !callee ||
           (!LLVMIsDeclaration(callee) && LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(instruction));
}

void copy_call_attributes(LLVMValueRef to_call, LLVMValueRef from_call, LLVMAttributeIndex place) {
    unsigned count = LLVMGetCallSiteAttributeCount(from_call, place);
    LLVMAttributeRef *attributes = NEW_ARRAY(LLVMAttributeRef, count);
    LLVMGetCallSiteAttributes(from_call, place, attributes);
    for (unsigned i = 0; i < count; i++) LLVMAddCallSiteAttribute(to_call, place, attributes[i]);
}

void add_call_attribute(LLVMValueRef call, const char *name) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(ir.context, kind_of(name), 0));
}

LLVMValueRef assembly_of(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) ? LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) : NULL;
}

char *assembly_text(LLVMValueRef assembly) {
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(assembly, &length);
    return copy_text(text, length);
}

char *assembly_constraints(LLVMValueRef assembly) {
    size_t length;
    const char *text = LLVMGetInlineAsmConstraintString(assembly, &length);
    return copy_text(text, length);
}

bool touches_no_memory(LLVMValueRef call) {
    LLVMAttributeRef memory = NULL;
    if (assembly_of(call) && !LLVMGetInlineAsmHasSideEffects(assembly_of(call)))
        memory = LLVMGetCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, kind_of("memory"));
    else if (LLVMIsAIntrinsicInst(call) || calls_guard(call))
        memory = find_attribute(callee_of(call), LLVMAttributeFunctionIndex, "memory");
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

void visit_callers(LLVMValueRef function, value_map *visited, void (*visit)(LLVMValueRef function)) {
    if (map_get(visited, function)) return;
    map_put(visited, function, function);
    visit(function);
    value_list users = users_of(function);
    FOR_EACH (user, users)
        if (callee_of(*user) == function) visit_callers(function_of(*user), visited, visit);
}
