// The NVIDIA target: PTX, and a cubin where ptxas can make one.
#include "compiler/ir/build.h"
#include "compiler/support/file.h"
#include "compiler/support/report.h"
#include "compiler/targets/gpu/entries.h"
#include "compiler/targets/nvptx/ptxas.h"
#include "compiler/targets/target.h"

#include <llvm-c/Target.h>

#define TRIPLE "nvptx64-nvidia-cuda"

static LLVMValueRef read_index(gpu_index which, unsigned dimension) {
    static const char *const registers[] = {
        [THREAD_IN_GROUP] = "tid", [GROUP_IN_GRID] = "ctaid", [GROUP_SIZE] = "ntid"};
    return call_named(format("llvm.nvvm.read.ptx.sreg.%s.%c", registers[which], "xyz"[dimension]), ir.i32, NULL, 0);
}

static void mark_entry(LLVMValueRef entry, const kernel *of) {
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    set_string_attribute(entry, "nvvm.maxntid", format("%d", HD_GROUP_THREADS));
    unsigned by_value = LLVMGetEnumAttributeKindForName("byval", sizeof "byval" - 1);
    LLVMAddAttributeAtIndex(entry, 1,
                            LLVMCreateTypeAttribute(ir.context, by_value, LLVMArrayType2(ir.i8, block_bytes(of))));
}

static buffer generate_ptx(LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMMemoryBufferRef text;
    char *complaint;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMAssemblyFile, &complaint, &text))
        fatal("cannot generate PTX: %s", complaint);
    return (buffer){copy_text(LLVMGetBufferStart(text), LLVMGetBufferSize(text)), LLVMGetBufferSize(text)};
}

static hd_image make_image(const hd_architecture *architecture, hd_format kind, hd_kernel_traits *traits, buffer code) {
    hd_image image = {architecture, kind, architecture->isa_version, .kernels = traits};
    if (!hd_image_pack(&image, code.data, code.size)) fatal("out of memory");
    return image;
}

image_list lower_for_nvptx(const target_job *job) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();

    // Every C type has the same size and alignment here as on x86-64, so the layout can simply be swapped.
    const hd_architecture *architecture = job->architecture;
    LLVMTargetMachineRef machine =
        create_machine(TRIPLE, architecture->name, format("+ptx%u", architecture->isa_version));
    LLVMSetTarget(job->module, TRIPLE);
    LLVMSetModuleDataLayout(job->module, LLVMCreateTargetDataLayout(machine));

    static const gpu_dialect dialect = {read_index, mark_entry};
    hd_kernel_traits *traits = NEW_ARRAY(hd_kernel_traits, job->kernels.count);
    for (size_t k = 0; k < job->kernels.count; k++) traits[k] = build_gpu_entries(&job->kernels.items[k], &dialect);
    verify_module(job->module, "entries");
    run_passes(job->module, "default<O3>", machine);
    dump_module(job->module, "optimized");

    image_list images = {0};
    buffer ptx = generate_ptx(job->module, machine);
    const char *ptx_path = format("%s.ptx", job->prefix), *cubin_path = format("%s.cubin", job->prefix);
    write_file(ptx_path, ptx.data, ptx.size);
    APPEND(images, make_image(architecture, HD_FORMAT_PTX, traits, ptx));
    if (assemble_ptx(architecture, ptx_path, cubin_path))
        APPEND(images, make_image(architecture, HD_FORMAT_CUBIN, traits, read_file(cubin_path)));
    return images;
}
