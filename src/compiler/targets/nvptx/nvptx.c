// The NVIDIA target: PTX, and a cubin where ptxas can make one.
#include "compiler/ir/debug_frames.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/debugging.h"
#include "compiler/targets/gpu/remainders.h"
#include "compiler/targets/nvptx/assembly.h"
#include "compiler/targets/nvptx/circles.h"
#include "compiler/targets/nvptx/dialect.h"
#include "compiler/targets/nvptx/lines.h"
#include "compiler/targets/nvptx/literals.h"
#include "compiler/targets/nvptx/ptxas.h"
#include "compiler/targets/nvptx/respell.h"
#include "compiler/targets/nvptx/short_block.h"
#include "compiler/targets/nvptx/sidestep.h"
#include "compiler/targets/reductions/reductions.h"
#include "compiler/targets/target.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

#define TRIPLE "nvptx64-nvidia-cuda"

image_list lower_for_nvptx(const target_job *job) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();

    // The back end would call a library for conversions between floats and 128-bit integers.
    // Inner loops are unrolled as far as nvcc's are.
    static const char *const words[] = {"", "-expand-fp-convert-bits=64", "-unroll-partial-threshold=300"};
    LLVMParseCommandLineOptions(COUNT_OF(words), words, NULL);

    // Every C type has the same size and alignment here as on x86-64, so the layout can simply be swapped.
    const hd_architecture *architecture = job->target.architecture;
    unsigned version = adopt_ptx(job->module, architecture);
    LLVMTargetMachineRef machine = create_machine(TRIPLE, architecture->name, format("+ptx%u", version));
    retarget(job->module, machine);

    lower_reductions(job->module, job->kernels, (reduction_style){.subgroup_size = nvptx_dialect.subgroup_size});
    hd_kernel_traits *traits = build_gpu_entries(job->kernels, &nvptx_dialect);
    relax_atomics(job->module);
    scope_atomics(job->module, "device", "block");
    describe_gpu_entries(job->module, job->kernels, traits);
    verify_module(job->module, "entries");
    run_passes(job->module, "default<O3>", machine);
    unroll_remainders(job->module, machine);
    pool_literals(job->module);
    for (size_t k = 0; k < job->kernels.count; k++)
        traits[k].omitted_words = shorten_block(LLVMGetNamedFunction(job->module, traits[k].entries[HD_ENTRY_PLAIN]),
                                                block_bytes(&job->kernels.items[k]));
    sidestep_generator_faults(job->module);
    dump_module(job->module, "optimized");

    // With DWARF in it, PTX counts as built for debugging, which ptxas refuses to optimise.
    if (debugging.has_lines) keep_line_directives(job->module);
    image_list images = {0};
    strings circles = cut_circles(job->module);
    buffer ptx = respell_ptx(close_circles(generate_code(job->module, machine, LLVMAssemblyFile), circles));
    if (debugging.has_lines) ptx = tidy_lines(ptx);
    const char *ptx_path = format("%s.ptx", job->prefix), *cubin_path = format("%s.cubin", job->prefix);
    write_file(ptx_path, ptx.data, ptx.size);
    APPEND(images, make_image(job, HD_FORMAT_PTX, traits, ptx));
    const char *log = assemble_ptx(architecture, job->options, ptx_path, cubin_path);
    if (log) {
        APPEND(images, make_image(job, HD_FORMAT_CUBIN, traits, read_file(cubin_path)));
        report_kernels(job->kernels, architecture->name, traits, figures_in_log, log);
    } else {
        report_unassembled(job, traits);
    }
    FOR_EACH (each, images) each->isa_version = version;
    return images;
}
