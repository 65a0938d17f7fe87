#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/reductions.h"
#include "compiler/support/report.h"

#include <inttypes.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

enum { SECOND_PIECE_OFFSET = 8, LARGEST_IN_REGISTERS = 16 };

bool is_marked_kernel(LLVMValueRef function) { return is_in_section(function, KERNEL_SECTION); }

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t align_in_block(uint64_t offset, uint64_t alignment) {
    if (alignment > HD_BLOCK_ALIGNMENT) alignment = HD_BLOCK_ALIGNMENT;
    return (offset + alignment - 1) / alignment * alignment;
}

// Lays the kernel's parameters out, walking through the C ones and the IR ones together.
typedef struct {
    kernel *of;
    unsigned next; // IR parameter
    uint64_t end;
} layout;

// Clang names the two pieces of a struct "p.coerce0" and "p.coerce1".
static unsigned piece_count(const layout *so_far) {
    return strstr(name_of(LLVMGetParam(so_far->of->function, so_far->next)), ".coerce0") ? 2 : 1;
}

static uint64_t place_copy(layout *so_far, uint64_t size) {
    LLVMAttributeRef declared = find_attribute(so_far->of->function, so_far->next + 1, "align");
    uint64_t alignment = declared ? LLVMGetEnumAttributeValue(declared) : HD_BLOCK_ALIGNMENT;
    uint64_t offset = align_in_block(so_far->end, alignment);
    so_far->of->slots[so_far->next++] = (argument_slot){(uint32_t)offset, (uint32_t)size, (uint32_t)alignment};
    so_far->end = offset + size;
    return offset;
}

// A piece may be wider than what is left of its parameter.
static uint64_t place_pieces(layout *so_far, uint64_t size) {
    LLVMModuleRef module = LLVMGetGlobalParent(so_far->of->function);
    LLVMTypeRef first = LLVMTypeOf(LLVMGetParam(so_far->of->function, so_far->next));
    uint64_t offset = align_in_block(so_far->end, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), first));
    so_far->end = offset + size;
    for (unsigned piece = 0, count = piece_count(so_far); piece < count; piece++, so_far->next++) {
        uint64_t start = offset + (uint64_t)piece * SECOND_PIECE_OFFSET;
        so_far->of->slots[so_far->next].offset = (uint32_t)start;
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(so_far->of->function, so_far->next));
        so_far->end = larger(so_far->end, start + store_size(module, type));
    }
    return offset;
}

static hd_parameter place_parameter(layout *so_far, LLVMMetadataRef type) {
    const char *description = describe_layout(type);
    uint64_t size = type_bytes(type);
    hd_parameter parameter = {.name = "",
                              .type = spell_type(type),
                              .fingerprint = hd_checksum(description, strlen(description)),
                              .offset = (uint32_t)so_far->end};
    if (!size || so_far->next == LLVMCountParams(so_far->of->function)) return parameter; // an empty struct

    LLVMValueRef first = LLVMGetParam(so_far->of->function, so_far->next);
    bool is_copy = find_attribute(so_far->of->function, so_far->next + 1, "byval") ||
                   (LLVMTypeOf(first) == ir.pointer && size > LARGEST_IN_REGISTERS);
    parameter.name = copy_text(name_of(first), strcspn(name_of(first), "."));
    parameter.result_bytes = read_reduction(so_far->of, so_far->next, parameter.name);
    if (parameter.result_bytes) // so that passes must agree on it
        parameter.fingerprint += ((uint64_t)parameter.result_bytes << 8) +
                                 so_far->of->reductions.items[so_far->of->reductions.count - 1].operation;
    parameter.offset = (uint32_t)(is_copy ? place_copy(so_far, size) : place_pieces(so_far, size));
    parameter.size = (uint32_t)size;
    offset_list pointers = {0};
    if (size <= HD_MAX_ARGUMENT_BYTES) find_pointers(type, 0, &pointers);
    parameter.pointer_count = (uint32_t)pointers.count;
    parameter.pointer_offsets = pointers.items;
    return parameter;
}

static void describe(kernel *found, LLVMMetadataRef subprogram) {
    hd_signature *signature = &found->signature;
    signature->name = subprogram_name(subprogram);
    metadata_list types = function_types(subprogram);
    if (types.count && types.items[0] && !equals(describe_layout(types.items[0]), describe_layout(NULL))) {
        error_at(found->place,
                 "kernel '%s' returns '%s'; make it void, and store its result through a pointer parameter",
                 signature->name, spell_type(types.items[0]));
        return;
    }
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(found->function))) {
        error_at(found->place, "kernel '%s' takes '...'; give it a fixed list of parameters", signature->name);
        return;
    }

    found->slots = NEW_ARRAY(argument_slot, LLVMCountParams(found->function));
    signature->parameters = NEW_ARRAY(hd_parameter, types.count);
    layout so_far = {.of = found};
    for (size_t i = 1; i < types.count; i++)
        if (types.items[i])
            signature->parameters[signature->parameter_count++] = place_parameter(&so_far, types.items[i]);
    lay_out_reductions(found);
    int limit = HD_MAX_ARGUMENT_BYTES - (found->reductions.count ? (int)sizeof(hd_reduction_plan) : 0);
    signature->argument_bytes =
        (uint32_t)(found->reductions.count ? align_in_block(so_far.end, sizeof(uint64_t)) + sizeof(hd_reduction_plan)
                                           : so_far.end);
    if (so_far.end > (uint64_t)limit)
        error_at(found->place,
                 "the arguments of kernel '%s' take %" PRIu64 " bytes, and the limit is %d; pass the large ones by a "
                 "pointer to memory from hd_alloc",
                 signature->name, so_far.end, limit);
    else if (so_far.next != LLVMCountParams(found->function))
        error_at(found->place, "kernel '%s' has a calling convention that Heddle cannot follow; remove its attributes",
                 signature->name);
}

// Annotations go with the host's program, so the number is kept in an attribute for the link.
static void read_group_limit(kernel *found) {
    static const char key[] = "heddle-group-limit";
    LLVMAttributeRef kept =
        LLVMGetStringAttributeAtIndex(found->function, LLVMAttributeFunctionIndex, key, strlen(key));
    if (kept) found->group_limit = (uint32_t)strtoul(LLVMGetStringAttributeValue(kept, &(unsigned){0}), NULL, 10);
    value_list annotations = annotations_of(found->function, "heddle_group_limit");
    FOR_EACH (arguments, annotations) {
        LLVMValueRef number = *arguments ? LLVMIsAConstantInt(LLVMGetAggregateElement(*arguments, 0)) : NULL;
        long long limit = number ? LLVMConstIntGetSExtValue(number) : 0;
        if (limit < 1 || limit > HD_MAX_GROUP_ITEMS)
            error_at(found->place, "kernel '%s' has HD_GROUP_LIMIT(%lld); give it a number from 1 to %d",
                     name_of(found->function), limit, HD_MAX_GROUP_ITEMS);
        else if (!found->group_limit || limit < found->group_limit)
            found->group_limit = (uint32_t)limit;
    }
    if (found->group_limit) set_string_attribute(found->function, key, format("%u", found->group_limit));
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const kernel *)a)->signature.name, ((const kernel *)b)->signature.name);
}

kernel_list find_kernels(LLVMModuleRef module) {
    kernel_list kernels = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (!is_marked_kernel(function) || LLVMIsDeclaration(function) ||
            LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            continue;
        kernel found = {.function = function, .place = place_of(function)};
        if (LLVMGetSubprogram(function))
            describe(&found, LLVMGetSubprogram(function));
        else
            error_at(found.place, "kernel '%s' has no debug information; remove its nodebug attribute",
                     name_of(function));
        read_group_limit(&found);
        APPEND(kernels, found);
    }
    stop_on_errors();
    if (!kernels.count) return kernels;

    if (!starts_with(LLVMGetTarget(module), "x86_64-") || LLVMPointerSize(LLVMGetModuleDataLayout(module)) != 8)
        fatal("kernels can only be built into 64-bit x86 programs; remove the flag that chose %s",
              LLVMGetTarget(module));
    qsort(kernels.items, kernels.count, sizeof *kernels.items, by_name);
    return kernels;
}
