// Builds the module record of image/abi.h, and what it points to.
#include "compiler/ir/build.h"
#include "compiler/passes/embed.h"
#include "compiler/support/file.h"

_Static_assert(sizeof(hd_kernel_record) == 16 && sizeof(hd_module_record) == 72, "the IR below mirrors these");

// The fields of a module record that depend on its images.
typedef struct {
    LLVMValueRef container, container_bytes, native_entries, variables;
} image_fields;

static LLVMValueRef define_container(LLVMModuleRef module, const char *section, buffer bytes) {
    LLVMValueRef global = define_global(module, "heddle.container",
                                        LLVMConstStringInContext2(ir.context, bytes.data, bytes.size, true), true);
    LLVMSetSection(global, section);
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
    return define_global(module, "heddle.entries", constant_array(entries), true);
}

static LLVMValueRef define_kernel_records(LLVMModuleRef module, LLVMValueRef module_record, uint32_t count) {
    LLVMValueRef stubs = LLVMGetNamedGlobal(module, KERNEL_STUBS);
    value_list records = {0};
    for (uint32_t k = 0; k < count; k++)
        APPEND(records, constant_struct(VALUES(module_record, LLVMGetAggregateElement(LLVMGetInitializer(stubs), k))));
    LLVMDeleteGlobal(stubs);

    // Writable, so that no linker folds two files' records into one.
    LLVMValueRef defined = define_global(module, "heddle.kernel_records", constant_array(records), false);
    LLVMValueRef declared = LLVMGetNamedGlobal(module, KERNEL_RECORDS);
    LLVMReplaceAllUsesWith(declared, defined);
    LLVMDeleteGlobal(declared);
    return defined;
}

static image_fields define_images(LLVMModuleRef module, const hd_container *container) {
    buffer bytes = serialize_container(container);
    image_fields fields = {.container_bytes = int64((int64_t)bytes.size)};
    fields.container = define_container(module, HD_CONTAINER_SECTION, bytes);
    fields.native_entries = define_native_entries(module, container);
    fields.variables = define_variable_addresses(module, container);
    return fields;
}

static LLVMValueRef define_module_record(LLVMModuleRef module, uint32_t kernel_count, image_fields images) {
    LLVMTypeRef type = LLVMStructTypeInContext(ir.context,
                                               TYPES(ir.i32, ir.i32, ir.pointer, ir.pointer, ir.pointer, ir.i64,
                                                     ir.pointer, ir.pointer, ir.pointer, ir.pointer),
                                               false);
    LLVMValueRef record = define_global(module, "heddle.module", LLVMConstNull(type), false);
    LLVMValueRef kernels = define_kernel_records(module, record, kernel_count), none = LLVMConstNull(ir.pointer);
    LLVMSetInitializer(record, constant_struct(VALUES(int32(HD_MODULE_VERSION), int32(kernel_count), none, none,
                                                      images.container, images.container_bytes, kernels,
                                                      images.native_entries, images.variables, none)));
    return record;
}

void embed_container(LLVMModuleRef module, const hd_container *container) {
    LLVMValueRef record = define_module_record(module, container->kernel_count, define_images(module, container));
    add_registration(module, "module", record, NULL);
}

// Hidden, so that a shared library cannot be linked without it either.
static LLVMValueRef declare_finisher(LLVMModuleRef module, uint64_t link_id) {
    LLVMValueRef finisher = LLVMAddFunction(module, format(FINISHER_PREFIX LINK_ID_FORMAT, (unsigned long long)link_id),
                                            LLVMFunctionType(ir.void_type, TYPES(ir.pointer), false));
    LLVMSetVisibility(finisher, LLVMHiddenVisibility);
    return finisher;
}

void embed_unfinished(LLVMModuleRef module, uint32_t kernel_count, uint64_t link_id) {
    LLVMValueRef none = LLVMConstNull(ir.pointer);
    LLVMValueRef record = define_module_record(module, kernel_count, (image_fields){none, int64(0), none, none});
    add_registration(module, "module", record, declare_finisher(module, link_id));
}

void embed_finisher(LLVMModuleRef module, const hd_container *container) {
    image_fields images = define_images(module, container);
    LLVMValueRef finisher = declare_finisher(module, container->link_id), record = LLVMGetParam(finisher, 0);
    LLVMSetLinkage(finisher, LLVMWeakAnyLinkage);
    move_to(LLVMAppendBasicBlockInContext(ir.context, finisher, ""));
    enum { ALIGNMENT = _Alignof(hd_module_record) };
    store_at(images.container, record, offsetof(hd_module_record, container), ALIGNMENT);
    store_at(images.container_bytes, record, offsetof(hd_module_record, container_bytes), ALIGNMENT);
    store_at(images.native_entries, record, offsetof(hd_module_record, native_entries), ALIGNMENT);
    store_at(images.variables, record, offsetof(hd_module_record, variables), ALIGNMENT);
    LLVMBuildRetVoid(ir.builder);
}

// No code refers to it. The list keeps it through a link-time optimiser, and lets --gc-sections drop it.
void embed_bitcode(LLVMModuleRef module, const hd_container *container) {
    append_to_list(module, "llvm.compiler.used",
                   define_container(module, HD_BITCODE_SECTION, serialize_container(container)));
    LLVMSetSection(LLVMGetNamedGlobal(module, "llvm.compiler.used"), "llvm.metadata");
}
