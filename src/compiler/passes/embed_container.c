// Builds the records of image/abi.h, and the constructor and destructor that hand them to the runtime.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"
#include "compiler/support/file.h"

// Before any constructor of the user's, and after any destructor: those may launch kernels.
enum { REGISTRATION_PRIORITY = 99 };

_Static_assert(sizeof(hd_kernel_record) == 16 && sizeof(hd_module_record) == 64, "the IR below mirrors these");

static LLVMValueRef structure(LLVMValueRef *fields, unsigned count) {
    return LLVMConstStructInContext(ir.context, fields, count, false);
}

static LLVMValueRef array(value_list elements) {
    return LLVMConstArray2(elements.count ? LLVMTypeOf(elements.items[0]) : ir.pointer, elements.items, elements.count);
}

static LLVMValueRef define(LLVMModuleRef module, const char *name, LLVMValueRef value, bool is_constant) {
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    make_internal(global);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, is_constant);
    return global;
}

static LLVMValueRef define_container(LLVMModuleRef module, buffer bytes) {
    LLVMValueRef global =
        define(module, "heddle.container", LLVMConstStringInContext2(ir.context, bytes.data, bytes.size, true), true);
    LLVMSetSection(global, HD_CONTAINER_SECTION);
    LLVMSetAlignment(global, HD_CONTAINER_ALIGNMENT);
    return global;
}

static LLVMValueRef define_native_entries(LLVMModuleRef module, const hd_container *container) {
    value_list entries = {0};
    for (const hd_image *image = container->images; image < container->images + container->image_count; image++) {
        for (uint32_t k = 0; image->format == HD_FORMAT_NATIVE && k < container->kernel_count; k++) {
            for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) {
                const char *symbol = image->kernels[k].entries[kind];
                APPEND(entries, *symbol ? LLVMGetNamedFunction(module, symbol) : LLVMConstNull(ir.pointer));
            }
        }
    }
    return define(module, "heddle.entries", array(entries), true);
}

static LLVMValueRef define_kernel_records(LLVMModuleRef module, LLVMValueRef module_record, uint32_t count) {
    LLVMValueRef stubs = LLVMGetNamedGlobal(module, KERNEL_STUBS);
    value_list records = {0};
    for (uint32_t k = 0; k < count; k++)
        APPEND(records, structure(VALUES(module_record, LLVMGetAggregateElement(LLVMGetInitializer(stubs), k))));
    LLVMDeleteGlobal(stubs);

    // Writable, so that no linker folds two files' records into one.
    LLVMValueRef defined = define(module, "heddle.kernel_records", array(records), false);
    LLVMValueRef declared = LLVMGetNamedGlobal(module, KERNEL_RECORDS);
    LLVMReplaceAllUsesWith(declared, defined);
    LLVMDeleteGlobal(declared);
    return defined;
}

static void add_hook(LLVMModuleRef module, const char *list_name, const char *runtime_function, LLVMValueRef record) {
    LLVMValueRef hook = begin_function(module, format("heddle.%s", runtime_function), ir.void_type, NULL, 0);
    call_named(runtime_function, ir.void_type, VALUES(record));
    LLVMBuildRetVoid(ir.builder);

    value_list hooks = {0};
    LLVMValueRef old = LLVMGetNamedGlobal(module, list_name);
    for (unsigned i = 0; old && i < LLVMGetArrayLength2(LLVMGlobalGetValueType(old)); i++)
        APPEND(hooks, LLVMGetAggregateElement(LLVMGetInitializer(old), i));
    APPEND(hooks, structure(VALUES(int32(REGISTRATION_PRIORITY), hook, LLVMConstNull(ir.pointer))));
    if (old) LLVMDeleteGlobal(old);
    LLVMSetLinkage(define(module, list_name, array(hooks), false), LLVMAppendingLinkage);
}

void embed_container(LLVMModuleRef module, const hd_container *container) {
    LLVMTypeRef type = LLVMStructTypeInContext(
        ir.context,
        TYPES(ir.i32, ir.i32, ir.pointer, ir.pointer, ir.pointer, ir.i64, ir.pointer, ir.pointer, ir.pointer), false);
    LLVMValueRef record = define(module, "heddle.module", LLVMConstNull(type), false), none = LLVMConstNull(ir.pointer);

    buffer bytes = serialize_container(container);
    LLVMValueRef contents = define_container(module, bytes);
    LLVMValueRef kernels = define_kernel_records(module, record, container->kernel_count);
    LLVMValueRef entries = define_native_entries(module, container);
    LLVMSetInitializer(record, structure(VALUES(int32(HD_MODULE_VERSION), int32(container->kernel_count), none, none,
                                                contents, int64((int64_t)bytes.size), kernels, entries, none)));
    add_hook(module, "llvm.global_ctors", "hd_module_register_", record);
    add_hook(module, "llvm.global_dtors", "hd_module_unregister_", record);
}
