// The vectoriser's remarks name a loop only by its line. So a copy of the module is optimised, in which each loop over
// the items has its number for a line, and nothing else has one.
#include "compiler/targets/cpu/vector_report.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/passes/debugging.h"

#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <stdlib.h>
#include <string.h>

#define ITEM_LOOP "heddle.items"
#define LOOP_FILE "loop"

typedef struct {
    const char *entry;
    bool remains; // the optimiser may have dropped it, or made it a block copy
    unsigned width;
    unsigned pack_items; // above 1 if the loop takes several in lockstep
    const char *obstacle;
} item_loop;
typedef LIST(item_loop) loop_list;

void mark_item_loop(LLVMValueRef back_branch, unsigned items_in_lockstep) {
    LLVMMetadataRef items = LLVMValueAsMetadata(int32(items_in_lockstep));
    if (wants_report()) set_metadata(back_branch, ITEM_LOOP, LLVMMDNodeInContext2(ir.context, &items, 1));
}

static bool is_item_loop(LLVMValueRef branch) {
    return has_loop_property(branch, "llvm.loop.parallel_accesses") || metadata_of(branch, ITEM_LOOP);
}

// Only the parser can make distinct metadata.
static void locate_loop(LLVMValueRef branch, LLVMMetadataRef location) {
    value_list properties = loop_properties(branch);
    strings operands = {0};
    for (size_t i = 0; i <= properties.count; i++) ADD(operands, "null");
    const char *text = format("!loop = !{!0}\n!0 = distinct !{!0, %s}\n", join(operands, ", "));
    LLVMModuleRef parsed;
    char *complaint;
    LLVMParseIRInContext2(ir.context, LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true), &parsed,
                          &complaint);
    LLVMValueRef loop;
    LLVMGetNamedMetadataOperands(parsed, "loop", &loop);
    LLVMReplaceMDNodeOperandWith(loop, 1, location);
    for (unsigned i = 0; i < properties.count; i++)
        LLVMReplaceMDNodeOperandWith(loop, 2 + i, LLVMValueAsMetadata(properties.items[i]));
    set_metadata(branch, "llvm.loop", LLVMValueAsMetadata(loop));
}

// A reduction's loops are in its item, which is not inlined yet.
static LLVMValueRef entry_of(LLVMValueRef instruction) {
    LLVMValueRef function = function_of(instruction);
    value_list calls = users_of(function);
    bool is_item = LLVMGetLinkage(function) == LLVMInternalLinkage && calls.count && LLVMIsACallInst(calls.items[0]);
    return is_item ? function_of(calls.items[0]) : function;
}

static loop_list number_loops(LLVMModuleRef module) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(builder, LOOP_FILE, strlen(LOOP_FILE), "", 0);
    LLVMMetadataRef scope =
        LLVMDIBuilderCreateFunction(builder, file, "", 0, "", 0, file, 0, NULL, true, true, 0, LLVMDIFlagZero, true);
    LLVMDisposeDIBuilder(builder);
    loop_list loops = {0};
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (!is_item_loop(*each)) continue;
        LLVMValueRef mark = metadata_of(*each, ITEM_LOOP);
        APPEND(loops,
               (item_loop){.entry = format("%s", name_of(entry_of(*each))),
                           .pack_items = mark ? (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(mark, 0)) : 1});
        locate_loop(*each, location_at((unsigned)loops.count, scope));
    }
    return loops;
}

static const char *after(const char *text, const char *start) {
    const char *found = strstr(text, start);
    return found ? found + strlen(start) : NULL;
}

static void note_remark(LLVMDiagnosticInfoRef info, void *loops) {
    const char *remark = LLVMGetDiagInfoDescription(info);
    if (!starts_with(remark, LOOP_FILE ":")) return;
    item_loop *loop = &((loop_list *)loops)->items[strtoul(after(remark, ":"), NULL, 10) - 1];
    const char *width = after(remark, "vectorization width: "), *obstacle = after(remark, "loop not vectorized: ");
    if (strstr(remark, "vectorization is not beneficial")) obstacle = "it would be slower";
    if (width && strtoul(width, NULL, 10) > loop->width) loop->width = (unsigned)strtoul(width, NULL, 10);
    if (obstacle && !loop->obstacle) loop->obstacle = copy_text(obstacle, strcspn(obstacle, ".\n"));
    loop->remains = true;
}

static void note_remaining(LLVMModuleRef module, loop_list loops) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        value_list properties = loop_properties(*each);
        FOR_EACH (property, properties) {
            LLVMMetadataRef node = LLVMValueAsMetadata(*property);
            if (LLVMGetMetadataKind(node) == LLVMDILocationMetadataKind)
                loops.items[LLVMDILocationGetLine(node) - 1].remains = true;
        }
    }
}

// A pack's items are merged after the loop vectoriser has run, and without a remark. Its stores are vectors anyway.
static void measure_pack(LLVMModuleRef module, item_loop *loop) {
    FOR_EACH_INSTRUCTION (each, LLVMGetNamedFunction(module, loop->entry)) {
        bool works = LLVMIsALoadInst(each) || LLVMIsABinaryOperator(each);
        if (works && LLVMGetTypeKind(LLVMTypeOf(each)) == LLVMVectorTypeKind) loop->width = loop->pack_items;
    }
}

static loop_list observe_vectorizer(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
    static const char *const words[] = {"", "-pass-remarks=loop-vectorize", "-pass-remarks-missed=loop-vectorize",
                                        "-pass-remarks-analysis=loop-vectorize"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMStripModuleDebugInfo(copy);
    loop_list loops = number_loops(copy);
    LLVMDiagnosticHandler usual = LLVMContextGetDiagnosticHandler(ir.context);
    LLVMContextSetDiagnosticHandler(ir.context, note_remark, &loops);
    run_passes(copy, passes, machine);
    LLVMContextSetDiagnosticHandler(ir.context, usual, NULL);
    note_remaining(copy, loops);
    FOR_EACH (each, loops)
        if (each->pack_items > 1) measure_pack(copy, each);
    LLVMDisposeModule(copy);
    return loops;
}

static const char *describe_widths(loop_list loops) {
    unsigned least = UINT32_MAX, most = 0;
    FOR_EACH (each, loops) {
        if (each->width && each->width < least) least = each->width;
        if (each->width > most) most = each->width;
    }
    if (!most) return "";
    return least == most ? format(" %u wide", most) : format(" %u to %u wide", least, most);
}

// The vectoriser passes over a loop that has another in it, without a remark.
static const char *first_obstacle(loop_list loops) {
    FOR_EACH (each, loops)
        if (!each->width) return format(" (%s)", each->obstacle ? each->obstacle : "an item has a loop of its own");
    return "";
}

static const char *describe_loops(loop_list all, const hd_kernel_traits *traits, hd_entry_kind kind) {
    if (runs_serially()) return "not vectorised (built for debugging)";
    loop_list loops = {0};
    FOR_EACH (each, all)
        if (each->remains && equals(each->entry, traits->entries[kind])) APPEND(loops, *each);
    if (!loops.count) return "no loop over the items is left";
    size_t vectorised = 0;
    FOR_EACH (each, loops) vectorised += each->width > 0;
    const char *verdict = vectorised ? "vectorised" : "not vectorised";
    if (loops.items[0].pack_items > 1) return format("%s in packs of %u items", verdict, loops.items[0].pack_items);
    if (traits->uses & HD_USES_GROUPS) verdict = format("%zu of %zu item loops vectorised", vectorised, loops.count);
    return format("%s%s%s", verdict, describe_widths(loops), first_obstacle(loops));
}

static strings vector_figures(const hd_kernel_traits *traits, hd_entry_kind kind, const void *loops) {
    strings figures = {0};
    ADD(figures,
        kind == HD_ENTRY_WIDE && !(traits->uses & HD_USES_GROUPS)
            ? format("%u items in each store past the cache", traits->wide_items)
            : describe_loops(*(const loop_list *)loops, traits, kind),
        format("%u bytes of local memory", traits->local_bytes));
    return figures;
}

void report_vectors(kernel_list kernels, LLVMModuleRef module, const hd_image *image, const char *passes,
                    LLVMTargetMachineRef machine) {
    if (!wants_report()) return;
    loop_list loops = observe_vectorizer(module, passes, machine);
    report_kernels(kernels, image->target.architecture->name, image->kernels, vector_figures, &loops);
}
