#include "compiler/passes/embed.h"

#include "compiler/ir/build.h"

// Before any constructor of the user's, and after any destructor: those may launch kernels.
enum { REGISTRATION_PRIORITY = 99 };

LLVMValueRef constant_struct(LLVMValueRef *fields, unsigned count) {
    return LLVMConstStructInContext(ir.context, fields, count, false);
}

LLVMValueRef constant_array(value_list elements) {
    return LLVMConstArray2(elements.count ? LLVMTypeOf(elements.items[0]) : ir.pointer, elements.items, elements.count);
}

LLVMValueRef define_global(LLVMModuleRef module, const char *name, LLVMValueRef value, bool is_constant) {
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    make_internal(global);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, is_constant);
    return global;
}

void append_to_list(LLVMModuleRef module, const char *list_name, LLVMValueRef element) {
    value_list elements = {0};
    LLVMValueRef old = LLVMGetNamedGlobal(module, list_name);
    for (unsigned i = 0; old && i < LLVMGetArrayLength2(LLVMGlobalGetValueType(old)); i++)
        APPEND(elements, LLVMGetAggregateElement(LLVMGetInitializer(old), i));
    APPEND(elements, element);
    if (old) LLVMDeleteGlobal(old);
    LLVMSetLinkage(define_global(module, list_name, constant_array(elements), false), LLVMAppendingLinkage);
}

static void add_hook(LLVMModuleRef module, const char *list_name, const char *runtime_function, LLVMValueRef record,
                     LLVMValueRef finisher) {
    LLVMValueRef hook = begin_function(module, format("heddle.%s", runtime_function), ir.void_type, NULL, 0);
    if (finisher) call(finisher, VALUES(record));
    call_named(runtime_function, ir.void_type, VALUES(record));
    LLVMBuildRetVoid(ir.builder);
    append_to_list(module, list_name,
                   constant_struct(VALUES(int32(REGISTRATION_PRIORITY), hook, LLVMConstNull(ir.pointer))));
}

void add_registration(LLVMModuleRef module, const char *subject, LLVMValueRef record, LLVMValueRef finisher) {
    add_hook(module, "llvm.global_ctors", format("hd_%s_register_", subject), record, finisher);
    add_hook(module, "llvm.global_dtors", format("hd_%s_unregister_", subject), record, NULL);
}
