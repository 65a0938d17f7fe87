#include "compiler/targets/target.h"

#include "compiler/support/report.h"

#include <llvm-c/Target.h>

target *const targets[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = lower_for_cpu,
    [HD_FAMILY_CUDA] = lower_for_nvptx,
    [HD_FAMILY_HIP] = lower_for_amdgpu,
    [HD_FAMILY_SPIRV] = lower_for_spirv,
};

hd_image make_image(const target_job *job, hd_format format, hd_kernel_traits *traits, buffer code) {
    hd_image image = {job->target, format, job->target.architecture->isa_version, .kernels = traits};
    if (!hd_image_pack(&image, code.data, code.size)) fatal("out of memory");
    return image;
}

void retarget(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMSetTarget(module, LLVMGetTargetMachineTriple(machine));
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
}

buffer generate_code(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType kind) {
    LLVMMemoryBufferRef code;
    char *complaint;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, kind, &complaint, &code))
        fatal("cannot generate code for %s: %s", LLVMGetTarget(module), complaint);
    return (buffer){copy_text(LLVMGetBufferStart(code), LLVMGetBufferSize(code)), LLVMGetBufferSize(code)};
}
