// Questions about single values, and their attributes.
#include "compiler/ir/ir.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>
#include <string.h>

const char *name_of(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void set_name(LLVMValueRef value, const char *name) { LLVMSetValueName2(value, name, strlen(name)); }

LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef module_of(LLVMValueRef instruction) { return LLVMGetGlobalParent(function_of(instruction)); }

value_list users_of(LLVMValueRef value) {
    value_list users = {0};
    value_map listed = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!map_get(&listed, user)) APPEND(users, user);
        map_put(&listed, user, user);
    }
    return users;
}

value_list instructions_of(LLVMModuleRef module) {
    value_list instructions = {0};
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (each, function) APPEND(instructions, each);
    return instructions;
}

void replace_instruction(LLVMValueRef old, LLVMValueRef replacement) {
    LLVMReplaceAllUsesWith(old, replacement);
    LLVMInstructionEraseFromParent(old);
}

value_list globals_of(LLVMModuleRef module) {
    value_list globals = {0};
    FOR_EACH_GLOBAL (global, module) APPEND(globals, global);
    return globals;
}

void replace_global(LLVMValueRef old, LLVMValueRef initializer, unsigned address_space) {
    const char *name = format("%s", name_of(old));
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(old), LLVMTypeOf(initializer), "", address_space);
    make_internal(global);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, LLVMGetAlignment(old));
    LLVMSetInitializer(global, initializer);
    LLVMReplaceAllUsesWith(old, LLVMConstPointerCast(global, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
    set_name(global, name);
}

void make_internal(LLVMValueRef global) {
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    if (LLVMIsAGlobalObject(global)) LLVMSetComdat(global, NULL);
}

LLVMValueRef callee_of(LLVMValueRef instruction) {
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool calls_intrinsic(LLVMValueRef instruction, const char *names) {
    LLVMValueRef callee = callee_of(instruction);
    return callee && LLVMGetIntrinsicID(callee) && is_one_of(name_of(callee) + strlen("llvm."), names);
}

bool is_annotation(LLVMValueRef instruction) {
    return calls_intrinsic(instruction, "assume lifetime.* experimental.noalias.scope.decl");
}

static unsigned attribute_kind(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

void add_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name, uint64_t value) {
    LLVMAddAttributeAtIndex(function, place, LLVMCreateEnumAttribute(ir.context, attribute_kind(name), value));
}

void add_type_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name, LLVMTypeRef type) {
    LLVMAddAttributeAtIndex(function, place, LLVMCreateTypeAttribute(ir.context, attribute_kind(name), type));
}

void add_range_attribute(LLVMValueRef function, LLVMAttributeIndex place, uint64_t least, uint64_t limit) {
    LLVMAddAttributeAtIndex(function, place,
                            LLVMCreateConstantRangeAttribute(ir.context, attribute_kind("range"), 64, &least, &limit));
}

void remove_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, place, attribute_kind(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, place, attribute_kind(name));
}

void set_string_attribute(LLVMValueRef function, const char *key, const char *value) {
    LLVMAddTargetDependentFunctionAttr(function, key, value);
}

void force_inline(LLVMValueRef function) {
    remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, attribute_kind("noinline"));
}

unsigned metadata_kind(const char *name) { return LLVMGetMDKindIDInContext(ir.context, name, (unsigned)strlen(name)); }

LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind) {
    return LLVMGetMetadata(instruction, metadata_kind(kind));
}

void set_metadata(LLVMValueRef instruction, const char *kind, LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, metadata_kind(kind), LLVMMetadataAsValue(ir.context, node));
}

void remove_metadata(LLVMValueRef instruction, const char *kind) {
    LLVMSetMetadata(instruction, metadata_kind(kind), NULL);
}

LLVMTypeRef integer_type(unsigned bits) { return LLVMIntTypeInContext(ir.context, bits); }
bool is_pointer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }
bool is_vector(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

unsigned width_of(LLVMValueRef integer) { return LLVMGetIntTypeWidth(LLVMTypeOf(integer)); }

uint64_t store_size(LLVMModuleRef module, LLVMTypeRef type) {
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module), type);
}
