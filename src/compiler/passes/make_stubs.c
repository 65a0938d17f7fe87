// On the host, a kernel's body becomes a stub that names the kernel to the runtime and stores its arguments.
#include "compiler/ir/build.h"
#include "compiler/link_markers.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/passes.h"

#include <llvm-c/DebugInfo.h>

static void store_argument(LLVMValueRef parameter, argument_slot slot, LLVMValueRef arguments) {
    if (slot.copy_bytes) {
        LLVMBuildMemCpy(ir.builder, offset_pointer(arguments, int64(slot.offset)), 1, parameter, 1,
                        int64(slot.copy_bytes));
        return;
    }
    if (LLVMTypeOf(parameter) == ir.i1) parameter = LLVMBuildZExt(ir.builder, parameter, ir.i8, "");
    store_at(parameter, arguments, slot.offset, HD_BLOCK_ALIGNMENT);
}

static void make_stub(const kernel *of, LLVMValueRef records, size_t index) {
    LLVMValueRef function = of->function;
    LLVMBasicBlockRef old_entry = LLVMGetEntryBasicBlock(function);
    move_to(LLVMInsertBasicBlockInContext(ir.context, old_entry, "stub"));
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMDIBuilderCreateDebugLocation(
                                                 ir.context, LLVMDISubprogramGetLine(subprogram), 0, subprogram, NULL));

    LLVMValueRef record = offset_pointer(records, int64((int64_t)(index * sizeof(hd_kernel_record))));
    LLVMValueRef arguments = call_named("hd_kernel_arguments_", ir.pointer, VALUES(record));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        store_argument(LLVMGetParam(function, i), of->slots[i], arguments);
    LLVMBuildRetVoid(ir.builder);

    // These described the old body.
    remove_attribute(function, LLVMAttributeFunctionIndex, "memory");
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (!of->slots[i].copy_bytes) remove_attribute(function, i + 1, "noalias");
}

void make_stubs(LLVMModuleRef module, kernel_list kernels) {
    FOR_EACH_FUNCTION (function, module)
        if (is_marked_kernel(function) || is_in_section(function, FUNCTION_SECTION)) LLVMSetSection(function, "");
    if (!kernels.count) return;

    // embed_container defines the records. The list of stubs waits for it in a global that the optimiser keeps.
    LLVMValueRef records = LLVMAddGlobal(module, ir.i8, KERNEL_RECORDS);
    LLVMSetVisibility(records, LLVMHiddenVisibility);
    LLVMValueRef *stubs = NEW_ARRAY(LLVMValueRef, kernels.count);
    for (size_t i = 0; i < kernels.count; i++) {
        make_stub(&kernels.items[i], records, i);
        stubs[i] = kernels.items[i].function;
    }
    LLVMValueRef list = LLVMAddGlobal(module, LLVMArrayType2(ir.pointer, kernels.count), KERNEL_STUBS);
    LLVMSetInitializer(list, LLVMConstArray2(ir.pointer, stubs, kernels.count));
    // Sanitizers leave this section alone. They also derive a file's identity from the strong symbols that it exports.
    LLVMSetSection(list, "llvm.metadata");
    LLVMSetLinkage(list, LLVMWeakAnyLinkage);

    run_passes(module, "function(unreachableblockelim)", NULL);
}
