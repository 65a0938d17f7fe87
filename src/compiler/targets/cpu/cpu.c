// The CPU target: one copy of the entry points for each x86-64 level.
#include "compiler/ir/debug_frames.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/halves.h"
#include "compiler/passes/local_memory.h"
#include "compiler/passes/sanitize.h"
#include "compiler/targets/cpu/entries.h"
#include "compiler/targets/cpu/fma.h"
#include "compiler/targets/cpu/shared_loads.h"
#include "compiler/targets/cpu/vector_guards.h"
#include "compiler/targets/cpu/vector_report.h"
#include "compiler/targets/reductions/reductions.h"
#include "compiler/targets/target.h"

#include <llvm-c/Target.h>
#include <stdlib.h>

enum {
    ASYNCHRONOUS_UNWIND_TABLE = 2,
    FIRST_LEVEL_WITH_F16C = 3,
    FIRST_LEVEL_WITH_FMA = 3,
    FIRST_LEVEL_WITH_512_BITS = 4
};

// The last step generates this code together with the host's, so each function must override the user's -march.
static void set_processor(LLVMModuleRef module, const hd_architecture *architecture) {
    const char *vector_bits = architecture->level >= FIRST_LEVEL_WITH_512_BITS ? "512" : "256";
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) continue;
        set_string_attribute(function, "target-cpu", architecture->name);
        set_string_attribute(function, "tune-cpu", "generic");
        set_string_attribute(function, "target-features", "+sse2");
        set_string_attribute(function, "prefer-vector-width", vector_bits);
        set_string_attribute(function, "no-builtins", "");
        if (runs_serially()) set_string_attribute(function, "frame-pointer", "all");
        add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS_UNWIND_TABLE);
    }
}

static hd_image name_entries(LLVMModuleRef module, const hd_architecture *architecture, const hd_kernel_traits *traits,
                             size_t kernel_count) {
    hd_image image = {
        {.architecture = architecture}, HD_FORMAT_NATIVE, .kernels = NEW_ARRAY(hd_kernel_traits, kernel_count)};
    for (size_t k = 0; k < kernel_count; k++) {
        image.kernels[k] = traits[k];
        for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) {
            const char **symbol = &image.kernels[k].entries[kind];
            if (!**symbol) continue;
            LLVMValueRef entry = LLVMGetNamedFunction(module, *symbol);
            *symbol = format("%s.v%u", *symbol, architecture->level);
            set_name(entry, *symbol);
        }
    }
    return image;
}

static void prepare_for_debugging(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module) settle_locations(function);
    if (debugging.is_stepped) forbid_optimization(module);
    if (debugging.checks_addresses) mark_sanitized(module);
}

// For sanitizers the loop over the items stays as it is, since an access that leaves it loses its line.
static const char *optimization(void) {
    if (debugging.is_stepped) return "globaldce";
    return runs_serially() ? "cgscc(inline),function(sroa,early-cse,simplifycfg,adce),globaldce" : "default<O3>";
}

static bool is_described_entry(LLVMValueRef function) {
    return !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage &&
           LLVMGetSubprogram(function);
}

static hd_kernel_traits *build_all_entries(const target_job *job) {
    LIST(const kernel *) sharing = {0};
    FOR_EACH (each, job->kernels)
        if (!runs_serially() && !uses_groups(each) && mark_shared_loads(each)) APPEND(sharing, each);
    lower_reductions(job->module, job->kernels, (reduction_style){.is_cpu = true, .subgroup_size = 1});
    hd_kernel_traits *traits = NEW_ARRAY(hd_kernel_traits, job->kernels.count);
    for (size_t k = 0; k < job->kernels.count; k++) traits[k] = build_cpu_entries(&job->kernels.items[k]);
    if (sharing.count) run_passes(job->module, "always-inline", NULL);
    FOR_EACH (each, sharing)
        for (int kind = 0; kind < HD_ENTRY_KINDS; kind++) {
            LLVMValueRef entry = LLVMGetNamedFunction(job->module, entry_name(*each, kind));
            if (entry) hoist_shared_loads(entry);
        }
    return traits;
}

image_list lower_for_cpu(const target_job *job) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();

    hd_kernel_traits *traits = build_all_entries(job);
    delete_locals(job->module);
    prepare_for_debugging(job->module);
    // The copies share their constants.
    FOR_EACH_GLOBAL (global, job->module) LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
    verify_module(job->module, "entries");

    // Saves the project's own tests the time for code that they would never run.
    const char *only_level = getenv("HEDDLE_ONLY_CPU_LEVEL_");
    image_list images = {0};
    LLVMModuleRef all = NULL;
    for (const hd_architecture *each = hd_architectures; each->family == HD_FAMILY_CPU; each++) {
        if (only_level && !equals(only_level, each->name)) continue;
        LLVMModuleRef copy = LLVMCloneModule(job->module);
        soften_halves(copy, each->level >= FIRST_LEVEL_WITH_F16C);
        set_processor(copy, each);
        APPEND(images, name_entries(copy, each, traits, job->kernels.count));
        LLVMTargetMachineRef machine = create_machine(LLVMGetTarget(copy), each->name, "");
        offer_vector_guards(copy);
        report_vectors(job->kernels, copy, &images.items[images.count - 1], optimization(), machine);
        run_passes(copy, optimization(), machine);
        finish_vector_guards(copy);
        if (each->level < FIRST_LEVEL_WITH_FMA) soften_fma(copy, job->library);
        FOR_EACH_FUNCTION (function, copy)
            if (is_described_entry(function)) tell_copies_apart(function);
        if (all)
            link_into(all, copy);
        else
            all = copy;
    }
    FOR_EACH_GLOBAL (global, all) make_internal(global);
    // The host's variables are described in the host's unit. Here they would seem to be optimised out.
    if (debugging.has_variables) run_passes(all, "strip-dead-debug-info", NULL);
    if (debugging.checks_addresses) instrument_addresses(all);
    dump_module(all, "optimized");
    write_module(all, format("%s" NATIVE_ENDING, job->prefix));
    return images;
}
