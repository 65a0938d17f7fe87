// The AMD target: a linked code object, which HIP loads as it is.
#include "compiler/ir/build.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/debugging.h"
#include "compiler/support/process.h"
#include "compiler/support/report.h"
#include "compiler/targets/amdgpu/assembly.h"
#include "compiler/targets/amdgpu/dialect.h"
#include "compiler/targets/amdgpu/divisions.h"
#include "compiler/targets/amdgpu/hoisting.h"
#include "compiler/targets/amdgpu/metadata.h"
#include "compiler/targets/amdgpu/zeros.h"
#include "compiler/targets/reductions/reductions.h"
#include "compiler/targets/target.h"

#include <llvm-c/Target.h>
#include <string.h>

#define TRIPLE "amdgcn-amd-amdhsa"

// The builder takes the stack's address space from the data layout. Marks of lifetime must name the slot itself.
static void move_slot(LLVMValueRef slot) {
    LLVMPositionBuilderBefore(ir.builder, slot);
    LLVMValueRef moved = LLVMBuildAlloca(ir.builder, LLVMGetAllocatedType(slot), "");
    LLVMSetAlignment(moved, LLVMGetAlignment(slot));
    LLVMValueRef generic = cast_pointer(moved, GENERIC_SPACE);
    value_list users = users_of(slot);
    FOR_EACH (user, users) {
        if (!calls_intrinsic(*user, "lifetime.*")) continue;
        LLVMPositionBuilderBefore(ir.builder, *user);
        call_named(calls_intrinsic(*user, "lifetime.start*") ? "llvm.lifetime.start.p5" : "llvm.lifetime.end.p5",
                   ir.void_type, VALUES(moved));
        LLVMInstructionEraseFromParent(*user);
    }
    replace_instruction(slot, generic);
}

static void move_to_address_spaces(LLVMModuleRef module) {
    value_list slots = {0}, globals = globals_of(module);
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION (each, function)
            if (LLVMIsAAllocaInst(each)) APPEND(slots, each);
    FOR_EACH (each, slots) move_slot(*each);
    FOR_EACH (each, globals)
        if (LLVMTypeOf(*each) == ir.pointer) replace_global(*each, LLVMGetInitializer(*each), CONSTANT_SPACE);
}

// "gfx90a:xnack+" and "-mno-cumode" give "+xnack,-cumode".
static const char *features_for(const target_job *job) {
    strings features = {0};
    char *modes = format("%s", hd_target_spell(job->target).text);
    strsep(&modes, ":");
    for (const char *mode; (mode = strsep(&modes, ":"));)
        ADD(features, format("%c%.*s", mode[strlen(mode) - 1], (int)strlen(mode) - 1, mode));
    FOR_EACH (option, job->options)
        ADD(features, starts_with(*option, "-mno-") ? format("-%s", *option + strlen("-mno-"))
                                                    : format("+%s", *option + strlen("-m")));
    return join(features, ",");
}

static buffer link_code_object(buffer object, const char *prefix) {
    const char *object_path = format("%s.o", prefix), *linked_path = format("%s.hsaco", prefix);
    if (!is_regular_file(HEDDLE_LLD))
        fatal("kernels for AMD GPUs are linked by " HEDDLE_LLD ", which is missing; on Debian, install lld-22");
    write_file(object_path, object.data, object.size);
    command link = {0};
    ADD(link.arguments, HEDDLE_LLD, "-shared", "--no-undefined", "--threads=1", object_path, "-o", linked_path);
    if (!command_run(&link)) fatal("the kernels for AMD GPUs do not link:\n%s", link.errors.data);
    return read_file(linked_path);
}

image_list lower_for_amdgpu(const target_job *job) {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();

    const hd_architecture *architecture = job->target.architecture;
    LLVMTargetMachineRef machine = create_machine(TRIPLE, architecture->name, features_for(job));
    gpu_dialect dialect = amdgpu_dialect(architecture, job->options);
    lower_reductions(job->module, job->kernels, (reduction_style){.subgroup_size = dialect.subgroup_size});
    inline_everything(job->module, job->kernels);
    adopt_amd_assembly(job->module, architecture, machine);
    scope_atomics(job->module, "agent", GROUP_SCOPE);
    hd_kernel_traits *traits = build_gpu_entries(job->kernels, &dialect);

    flatten_layout(job->module);
    retarget(job->module, machine);
    move_to_address_spaces(job->module);
    static const char version_flag[] = "amdhsa_code_object_version";
    LLVMAddModuleFlag(job->module, LLVMModuleFlagBehaviorError, version_flag, strlen(version_flag),
                      LLVMValueAsMetadata(int32(architecture->isa_version * 10)));
    describe_gpu_entries(job->module, job->kernels, traits);
    verify_module(job->module, "entries");
    run_passes(job->module, "default<O3>", machine);
    guard_divisions(job->module);
    guard_signs_of_zeros(job->module);
    guard_against_hoisting(job->module);
    dump_module(job->module, "optimized");

    image_list images = {0};
    buffer linked = link_code_object(generate_code(job->module, machine, LLVMObjectFile), job->prefix);
    report_kernels(job->kernels, hd_target_spell(job->target).text, traits, figures_in_code_object, &linked);
    APPEND(images, make_image(job, HD_FORMAT_HSACO, traits, linked));
    return images;
}
