// Wraps each kernel in a function that unpacks the launch block, and simplifies it in the same way for every target.
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/accumulators.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/sanitize.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>

uint32_t block_bytes(const kernel *of) { return hd_block_bytes(of->signature.argument_bytes); }

void mark_block_parameter(LLVMValueRef function, const kernel *of) {
    add_attribute(function, 1 + ITEM_BLOCK, "noalias", 0);
    add_attribute(function, 1 + ITEM_BLOCK, "readonly", 0);
    add_attribute(function, 1 + ITEM_BLOCK, "align", HD_BLOCK_ALIGNMENT);
    add_attribute(function, 1 + ITEM_BLOCK, "dereferenceable", block_bytes(of));
}

void release_item(const kernel *of) {
    // The entry point says this of its own parameter. Here it would leave a marker in the loop over the items.
    remove_attribute(of->item, 1 + ITEM_BLOCK, "noalias");
    make_internal(of->item);
    force_inline(of->item);
}

LLVMValueRef load_range_size(LLVMValueRef block, unsigned dimension) {
    return load_at(ir.i64, block, offsetof(hd_launch_block, size) + dimension * sizeof(uint64_t), HD_BLOCK_ALIGNMENT);
}

uint32_t plan_offset(const kernel *of) { return block_bytes(of) - sizeof(hd_reduction_plan); }

LLVMValueRef load_item_range(const kernel *of, LLVMValueRef block, unsigned dimension) {
    if (!of->is_chunked) return load_range_size(block, dimension);
    return load_at(ir.i64, block, plan_offset(of) + offsetof(hd_reduction_plan, size) + dimension * sizeof(uint64_t),
                   HD_BLOCK_ALIGNMENT);
}

LLVMValueRef load_grid_origin(LLVMValueRef block, unsigned dimension) {
    return load_at(ir.i64, block, offsetof(hd_launch_block, origin) + dimension * sizeof(uint64_t), HD_BLOCK_ALIGNMENT);
}

LLVMValueRef load_grid_extent(LLVMValueRef block, unsigned dimension) {
    return load_at(ir.i32, block, offsetof(hd_launch_block, extent) + dimension * sizeof(uint32_t), HD_BLOCK_ALIGNMENT);
}

const char *entry_name(const kernel *of, hd_entry_kind kind) {
    strings parts = {0};
    for (const char *at = of->signature.name; *at; at++)
        APPEND(parts,
               isalnum((unsigned char)*at) || *at == '_' ? copy_text(at, 1) : format("$%02x", (unsigned char)*at));
    APPEND(parts, kind == HD_ENTRY_WIDE ? "_wide" : "_plain");
    return join(parts, "");
}

hd_kernel_traits common_traits(const kernel *of) {
    return (hd_kernel_traits){.entries = {entry_name(of, HD_ENTRY_PLAIN), ""},
                              .uses = of->uses,
                              .group_limit = of->group_limit && !of->is_chunked ? of->group_limit : HD_MAX_GROUP_ITEMS,
                              .subgroup_size = 1,
                              .record_bytes = of->record_bytes,
                              .pack_items = of->pack_items,
                              .least_chunk = of->least_chunk};
}

// The kernel may write to its copy. If it does not, the optimiser reads from the block instead.
static LLVMValueRef unpack(LLVMValueRef block, LLVMTypeRef type, argument_slot slot) {
    uint64_t offset = offsetof(hd_launch_block, arguments) + slot.offset;
    if (slot.copy_bytes) {
        LLVMValueRef copy = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i8, slot.copy_bytes), "");
        LLVMSetAlignment(copy, slot.copy_alignment);
        LLVMValueRef source = LLVMBuildInBoundsGEP2(ir.builder, ir.i8, block, VALUES(int64((int64_t)offset)), "");
        LLVMBuildMemCpy(ir.builder, copy, slot.copy_alignment, source,
                        alignment_at(HD_BLOCK_ALIGNMENT, (int64_t)offset), int64(slot.copy_bytes));
        return copy;
    }
    if (type == ir.i1) return LLVMBuildTrunc(ir.builder, load_at(ir.i8, block, offset, HD_BLOCK_ALIGNMENT), type, "");
    return load_at(type, block, offset, HD_BLOCK_ALIGNMENT);
}

LLVMValueRef begin_item(LLVMModuleRef module, const kernel *of, unsigned parameter_count) {
    LLVMValueRef item =
        begin_function(module, format("hd.item.%s", of->signature.name), ir.void_type,
                       (LLVMTypeRef[]){ir.pointer, ir.i64, ir.i64, ir.i64, ir.pointer, ir.pointer}, parameter_count);
    LLVMSetLinkage(item, LLVMExternalLinkage); // until a target has called it
    set_string_attribute(item, "no-builtins", "");
    mark_block_parameter(item, of);
    return item;
}

static LLVMValueRef in_item_record(const kernel *of, const reduction *which) {
    return place_in(of, (record){LLVMGetParam(of->item, ITEM_PARTS), LLVMGetParam(of->item, ITEM_ARRAYS)}, which);
}

static LLVMValueRef start_accumulator(const kernel *of, const reduction *which) {
    if (which->is_large) return in_item_record(of, which);
    LLVMValueRef slot = add_slot(reduction_bytes(which), which->alignment);
    clear_accumulator(which, slot, FOR_ITEM);
    return slot;
}

static void make_item(LLVMModuleRef module, kernel *of) {
    of->item = begin_item(module, of, of->reductions.count ? REDUCING_ITEM_PARAMETERS : ITEM_PARAMETERS);
    unsigned count = LLVMCountParams(of->function);
    LLVMValueRef *arguments = NEW_ARRAY(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] =
            unpack(LLVMGetParam(of->item, ITEM_BLOCK), LLVMTypeOf(LLVMGetParam(of->function, i)), of->slots[i]);
    FOR_EACH (each, of->reductions) arguments[each->parameter] = start_accumulator(of, each);
    call(of->function, arguments, count);
    FOR_EACH (each, of->reductions)
        if (!each->is_large) copy_accumulator(each, in_item_record(of, each), arguments[each->parameter]);
    LLVMValueRef end = LLVMBuildRetVoid(ir.builder);
    FOR_EACH_INSTRUCTION (each, of->function)
        if (debugging.is_stepped && LLVMIsAReturnInst(each))
            LLVMInstructionSetDebugLoc(end, LLVMInstructionGetDebugLoc(each));
    force_inline(of->function);
    of->function = NULL;
}

static void simplify(LLVMModuleRef module, kernel_list kernels) {
    run_passes(module, "thinlto-pre-link<O2>,globaldce", NULL);

    // The optimiser may have carried a local variable's address into a function that it did not inline.
    prepare_markers(module, kernels);
    run_passes(module, "always-inline,globaldce", NULL);
}

// Nobody steps through what has no lines, and its variables would only fill the kernel's frame.
static void inline_for_stepping(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !LLVMGetSubprogram(function))
            run_function_passes(function, "sroa,instsimplify,simplifycfg");
    run_passes(module, "always-inline,globaldce", NULL);
    forbid_optimization(module);
}

// A call with no location is inlined without a trace, so the item's code is in the kernel's scope.
static void take_frame(LLVMValueRef item, LLVMMetadataRef subprogram) {
    FOR_EACH_FUNCTION (function, LLVMGetGlobalParent(item))
        if (LLVMGetSubprogram(function) == subprogram) LLVMSetSubprogram(function, NULL);
    LLVMSetSubprogram(item, subprogram);
}

void make_items(LLVMModuleRef module, kernel_list kernels) {
    LLVMMetadataRef *subprograms = NEW_ARRAY(LLVMMetadataRef, kernels.count);
    for (size_t k = 0; k < kernels.count; k++) {
        subprograms[k] = LLVMGetSubprogram(kernels.items[k].function);
        make_item(module, &kernels.items[k]);
    }
    prepare_markers(module, kernels);
    if (debugging.checks_addresses) mark_sanitized(module);
    if (debugging.is_stepped)
        inline_for_stepping(module);
    else
        simplify(module, kernels);
    FOR_EACH (each, kernels) each->is_chunked = each->reductions.count && !uses_groups(each);
    for (size_t k = 0; k < kernels.count; k++) take_frame(kernels.items[k].item, subprograms[k]);
}
