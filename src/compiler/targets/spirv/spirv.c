// The SPIR-V target, for OpenCL's drivers. They vectorise and merge items themselves. A wide entry point here is one
// for whole groups: it does not test its index in dimension 0, which would cost a CPU a mask on every store.
#include "compiler/ir/build.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/local_memory.h"
#include "compiler/support/process.h"
#include "compiler/targets/kernel_report.h"
#include "compiler/targets/reductions/reductions.h"
#include "compiler/targets/spirv/halves.h"
#include "compiler/targets/spirv/passes.h"
#include "compiler/targets/target.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { MOST_WIDE_COST = 200 }; // beyond, the masks matter less than the driver's time for a second copy

// void (ptr block): one item of the grid, still in the host's terms.
static LLVMValueRef begin_draft(const kernel *of) {
    LLVMValueRef draft = begin_function(LLVMGetGlobalParent(of->item), "hd.draft", ir.void_type, TYPES(ir.pointer));
    LLVMSetLinkage(draft, LLVMExternalLinkage);
    mark_block_parameter(draft, of);
    return draft;
}

static LLVMValueRef build_group_draft(const kernel *of, hd_kernel_traits *traits) {
    traits->local_bytes = traits->spare_bytes = lower_group_item(of);
    LLVMValueRef draft = begin_draft(of), arguments[ITEM_PARAMETERS] = {LLVMGetParam(draft, 0)};
    for (unsigned d = 0; d < 3; d++)
        arguments[ITEM_X + d] = call_builtin("_Z12get_local_idj", ir.i64, VALUES(int32(d)));
    call(of->item, arguments, ITEM_PARAMETERS);
    LLVMBuildRetVoid(ir.builder);
    return draft;
}

// Indices keep their 64 bits, or a driver for a CPU could not tell that neighbours' addresses are adjacent.
static LLVMValueRef build_draft(const kernel *of, hd_entry_kind kind) {
    LLVMValueRef draft = begin_draft(of);
    LLVMValueRef block = LLVMGetParam(draft, 0), index[3], is_inside = LLVMConstInt(ir.i1, 1, false);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id = call_builtin("_Z13get_global_idj", ir.i64, VALUES(int32(d)));
        if (d || kind == HD_ENTRY_PLAIN)
            is_inside = both(compare(id, LLVMIntULT, resize(load_grid_extent(block, d), 64, false)), is_inside);
        index[d] = add_indices(load_grid_origin(block, d), id);
    }
    LLVMBasicBlockRef done = new_block("done");
    continue_if(is_inside, done);
    call(of->item, VALUES(block, index[0], index[1], index[2]));
    LLVMBuildBr(ir.builder, done);
    move_to(done);
    LLVMBuildRetVoid(ir.builder);
    return draft;
}

// PoCL marks its loop over the items parallel. Only the mask keeps it from interleaving their accesses.
static bool may_drop_mask(const kernel *of) {
    const item_analysis *analysis = analyze_item(of);
    return analysis->cost <= MOST_WIDE_COST && !order_may_be_lost(analysis);
}

// image/abi.h describes its parameters.
static void build_entry(const kernel *of, hd_entry_kind kind, LLVMValueRef draft, const constant_pool *pool) {
    bool is_by_value = block_bytes(of) <= HD_OPENCL_BLOCK_BYTES;
    LLVMTypeRef parameters[] = {pointer_to(is_by_value ? SPIRV_PRIVATE : SPIRV_GLOBAL), ir.i64,
                                pointer_to(SPIRV_LOCAL)};
    LLVMValueRef entry = begin_function(LLVMGetGlobalParent(draft), entry_name(of, kind), ir.void_type, parameters,
                                        uses_groups(of) ? 3 : 2);
    if (uses_groups(of)) add_attribute(entry, 3, "align", HD_LOCAL_ALIGNMENT);
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    LLVMSetFunctionCallConv(entry, LLVMSPIRKERNELCallConv);
    if (is_by_value)
        add_type_attribute(
            entry, 1, "byval",
            LLVMStructTypeInContext(ir.context, TYPES(LLVMArrayType2(ir.i64, block_bytes(of) / 8)), false));
    legalize(draft, entry, LLVMGetParam(entry, 0), reinterpret(LLVMGetParam(entry, 1), pointer_to(SPIRV_GLOBAL)), pool,
             of);
    LLVMDeleteFunction(draft);
}

// An optimising one would make overflow intrinsics anew, after the passes here have removed them.
static LLVMTargetMachineRef create_spirv_machine(const hd_architecture *architecture) {
    unsigned version = architecture->isa_version;
    return create_literal_machine(format("spirv64v%u.%u-unknown-unknown", version / 10, version % 10));
}

// LLVM's pass would leave a division by a power of two to the back end.
static void hide_wide_divisors(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        bool divides = LLVMGetInstructionOpcode(*each) >= LLVMUDiv && LLVMGetInstructionOpcode(*each) <= LLVMSRem;
        if (!divides || LLVMGetTypeKind(LLVMTypeOf(*each)) != LLVMIntegerTypeKind || width_of(*each) <= 64) continue;
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMSetOperand(*each, 1, LLVMBuildFreeze(ir.builder, LLVMGetOperand(*each, 1), ""));
    }
}

static void simplify(LLVMModuleRef module, const hd_architecture *architecture, LLVMTargetMachineRef machine) {
    run_passes(module, "always-inline,globaldce,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)",
               NULL);
    expand_block_operations(module);
    relax_atomics(module);
    expand_atomics(module);
    run_passes(module, "always-inline,globaldce", NULL);
    split_vectors(module);
    lower_halves(module, architecture->level == HD_LEVEL_INTEL_GPU);
    expand_intrinsics(module);

    // Wide divisions and conversions become loops, with intrinsics of their own.
    hide_wide_divisors(module);
    LLVMParseCommandLineOptions(3, (const char *[]){"", "-expand-div-rem-bits=64", "-expand-fp-convert-bits=64"}, NULL);
    run_passes(module, "require<libcall-lowering-info>,function(expand-ir-insts<O1>,lower-switch)", machine);
    expand_intrinsics(module);
    flatten_layout(module);
    verify_module(module, "simplified");
}

// The vectoriser of Intel's driver for CPUs loses stores that fill a private array with one value for all items. This
// hint, that the code is vectorised already, turns it off.
static void protect_private_arrays(LLVMValueRef entry) {
    bool has_array = false;
    FOR_EACH_INSTRUCTION (each, entry) has_array |= LLVMIsAAllocaInst(each) != NULL;
    if (!has_array) return;
    LLVMMetadataRef hint[] = {LLVMValueAsMetadata(LLVMGetUndef(LLVMVectorType(ir.i32, 4))),
                              LLVMValueAsMetadata(int32(0))};
    LLVMGlobalSetMetadata(entry, metadata_kind("vec_type_hint"),
                          LLVMMDNodeInContext2(ir.context, hint, COUNT_OF(hint)));
}

static buffer with_constants(buffer code, const constant_pool *pool) {
    size_t table_bytes = pool->relocations.count * sizeof(uint64_t);
    buffer whole = {allocate(code.size + pool->size + table_bytes), code.size + pool->size + table_bytes};
    memcpy(mempcpy(whole.data, code.data, code.size), pool->bytes, pool->size);
    if (table_bytes) memcpy(whole.data + code.size + pool->size, pool->relocations.items, table_bytes);
    return whole;
}

typedef struct {
    const target_job *job;
    const hd_kernel_traits *traits;
} image_plan;

static LLVMValueRef find_entry(const target_job *job, size_t k, hd_entry_kind kind) {
    return LLVMGetNamedFunction(job->module, entry_name(&job->kernels.items[k], kind));
}

// The back end keeps the labels of one module, and gives them to the next. So this runs once in a process.
static buffer generate_spirv(void *argument) {
    const image_plan *plan = argument;
    const target_job *job = plan->job;
    for (size_t k = 0; k < job->kernels.count; k++) {
        for (hd_entry_kind kind = 0; kind < HD_ENTRY_KINDS; kind++) {
            LLVMValueRef entry = find_entry(job, k, kind);
            if (entry && !*plan->traits[k].entries[kind]) LLVMDeleteFunction(entry);
        }
    }
    run_passes(job->module, "globaldce", NULL);
    return generate_code(job->module, create_spirv_machine(job->target.architecture), LLVMObjectFile);
}

// A driver refuses a whole module for one feature that its device lacks. So each set of features has its own image.
static hd_image build_image(const target_job *job, const hd_kernel_traits *common, const uint32_t *features,
                            uint32_t wanted, const constant_pool *pool) {
    hd_kernel_traits *traits = NEW_ARRAY(hd_kernel_traits, job->kernels.count);
    for (size_t k = 0; k < job->kernels.count; k++) {
        traits[k] = common[k];
        traits[k].wide_items = 1;
        for (hd_entry_kind kind = 0; kind < HD_ENTRY_KINDS; kind++)
            traits[k].entries[kind] =
                features[k] == wanted && find_entry(job, k, kind) ? entry_name(&job->kernels.items[k], kind) : "";
    }
    buffer code = compute_in_child(generate_spirv, &(image_plan){job, traits});
    write_file(format("%s.%u.spv", job->prefix, wanted), code.data, code.size);
    validate_spirv(code);

    hd_image image = make_image(job, HD_FORMAT_SPIRV, traits, with_constants(code, pool));
    image.constant_bytes = pool->size;
    image.relocation_count = (uint32_t)pool->relocations.count;
    image.features = wanted;
    image.driver_options = join(job->options, " ");
    return image;
}

image_list lower_for_spirv(const target_job *job) {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
    LLVMInitializeSPIRVAsmPrinter();
    LLVMTargetMachineRef machine = create_spirv_machine(job->target.architecture);

    lower_reductions(job->module, job->kernels, (reduction_style){.subgroup_size = 1});
    inline_everything(job->module, job->kernels);
    LLVMValueRef(*drafts)[HD_ENTRY_KINDS] = allocate(job->kernels.count * sizeof *drafts);
    hd_kernel_traits *traits = NEW_ARRAY(hd_kernel_traits, job->kernels.count);
    for (size_t k = 0; k < job->kernels.count; k++) {
        const kernel *of = &job->kernels.items[k];
        traits[k] = common_traits(of);
        drafts[k][HD_ENTRY_PLAIN] =
            uses_groups(of) ? build_group_draft(of, &traits[k]) : build_draft(of, HD_ENTRY_PLAIN);
        if (job->target.architecture->level == HD_LEVEL_ANY_OPENCL && !uses_groups(of) && may_drop_mask(of))
            drafts[k][HD_ENTRY_WIDE] = build_draft(of, HD_ENTRY_WIDE);
        release_item(of);
    }
    delete_locals(job->module);
    simplify(job->module, job->target.architecture, machine);

    constant_pool pool = pool_constants(job->module);
    for (size_t k = 0; k < job->kernels.count; k++)
        for (hd_entry_kind kind = 0; kind < HD_ENTRY_KINDS; kind++)
            if (drafts[k][kind]) build_entry(&job->kernels.items[k], kind, drafts[k][kind], &pool);
    retarget(job->module, machine);
    verify_module(job->module, "entries");

    // None of these makes a type that was not there.
    run_passes(job->module, "globaldce,function(infer-address-spaces,instsimplify,early-cse,adce)", machine);
    merge_conversions(job->module);
    FOR_EACH_FUNCTION (function, job->module) protect_private_arrays(function);
    dump_module(job->module, "optimized");

    uint32_t *features = NEW_ARRAY(uint32_t, job->kernels.count), present = 0;
    for (size_t k = 0; k < job->kernels.count; k++) {
        for (hd_entry_kind kind = 0; kind < HD_ENTRY_KINDS; kind++)
            if (drafts[k][kind]) features[k] |= verify_legal(find_entry(job, k, kind), &job->kernels.items[k]);
        present |= 1U << features[k];
    }
    report_unassembled(job, traits);
    image_list images = {0};
    for (uint32_t wanted = 0; wanted < 1U << HD_FEATURE_COUNT; wanted++)
        if (present >> wanted & 1) APPEND(images, build_image(job, traits, features, wanted, &pool));
    return images;
}
