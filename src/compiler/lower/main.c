// heddle-lower: the steps that need LLVM. heddle-cc runs one for each pass, so they go in parallel.
//
//   heddle-lower STAGE dump|quiet SETTINGS P ...
//
//   host                                       P.bc -> P.stubs.bc, P.images (signatures alone)
//   device LIBRARY FAMILY TARGET [OPTION]...   P.bc -> P.images, and P.native.bc for the CPU
//   embed  none|lines|full [NAME P]...         P.optimized.bc and each pass's files -> P.final.bc
#include "compiler/lower/signatures.h"
#include "compiler/support/file.h"
#include "compiler/support/report.h"
#include "compiler/support/settings.h"
#include "compiler/targets/target.h"

#include <llvm-c/DebugInfo.h>

static const char *source_of(LLVMModuleRef module) {
    size_t length;
    return LLVMGetSourceFileName(module, &length);
}

static void write_images(const char *prefix, const char *source, kernel_list kernels, image_list images) {
    hd_container container = {(uint32_t)kernels.count, (uint32_t)images.count, NEW_ARRAY(hd_signature, kernels.count),
                              .images = images.items, .source = source};
    for (size_t k = 0; k < kernels.count; k++) container.kernels[k] = kernels.items[k].signature;
    buffer bytes = serialize_container(&container);
    write_file(format("%s.images", prefix), bytes.data, bytes.size);
}

static void lower_host(const char *prefix) {
    LLVMModuleRef module = read_module(format("%s.bc", prefix));
    kernel_list kernels = find_kernels(module);
    check_launches(module, kernels);
    make_stubs(module, kernels);
    verify_module(module, "stubs");
    write_module(module, format("%s.stubs.bc", prefix));
    write_images(prefix, path_name(source_of(module)), kernels, (image_list){0});
}

static void lower_device(const char *prefix, const char *library, const char *family_name, const char *target_name,
                         strings options) {
    hd_family_id family = 0;
    while (family + 1 < HD_FAMILY_COUNT && !equals(hd_families[family].name, family_name)) family++;

    LLVMModuleRef module = read_module(format("%s.bc", prefix));
    kernel_list kernels = find_kernels(module);
    image_list images = {0};
    if (kernels.count) {
        isolate_kernels(module, kernels);
        hd_target wanted = hd_target_parse(family, target_name);
        prepare_items(module, kernels, library, wanted);
        images = targets[family](&(target_job){module, kernels, wanted, options, prefix});
    }
    write_images(prefix, "", kernels, images);
}

// Its names must be unique only until they are linked in, and must not be seen from other objects.
static void link_native_code(LLVMModuleRef module, const char *path) {
    LLVMModuleRef native = read_module(path);
    strings names = {0};
    FOR_EACH_FUNCTION (function, native)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            APPEND(names, format("%s", name_of(function)));
    link_into(module, native);
    FOR_EACH (name, names) make_internal(LLVMGetNamedFunction(module, *name));
}

static void embed(const char *prefix, const char *debug_level, char **passes) {
    LLVMModuleRef module = read_module(format("%s.optimized.bc", prefix));
    if (equals(debug_level, "none")) LLVMStripModuleDebugInfo(module);
    if (equals(debug_level, "lines")) run_passes(module, "strip-nonlinetable-debuginfo", NULL);

    hd_container container = read_container(format("%s.images", prefix));
    image_list images = {0};
    for (; passes[0] && passes[1]; passes += 2) {
        const char *name = passes[0], *pass_prefix = passes[1];
        hd_container pass = read_container(format("%s.images", pass_prefix));
        require_same_kernels(&container, &pass, source_of(module), name);
        for (uint32_t i = 0; i < pass.image_count; i++) APPEND(images, pass.images[i]);
        if (pass.images[0].format == HD_FORMAT_NATIVE)
            link_native_code(module, format("%s" NATIVE_ENDING, pass_prefix));
    }
    container.images = images.items;
    container.image_count = (uint32_t)images.count;
    if (container.kernel_count) embed_container(module, &container);
    verify_module(module, "final");
    write_module(module, format("%s.final.bc", prefix));
}

int main(int argc, char **argv) {
    if (argc < 5) fatal("heddle-lower is run by heddle-cc; use that");
    const char *stage = argv[1], *prefix = argv[4];
    settings = argv[3];
    ir_start(equals(argv[2], "dump") ? prefix : NULL);
    if (equals(stage, "host"))
        lower_host(prefix);
    else if (equals(stage, "device") && argc >= 8)
        lower_device(prefix, argv[5], argv[6], argv[7], (strings){(const char **)argv + 8, .count = (size_t)argc - 8});
    else if (equals(stage, "embed") && argc >= 6)
        embed(prefix, argv[5], argv + 6);
    else
        fatal("heddle-lower does not match this heddle-cc; install Heddle again");
    return 0;
}
