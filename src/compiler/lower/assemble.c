// The stages that put all passes' results into one module, for clang to make an object of.
#include "compiler/lower/signatures.h"
#include "compiler/lower/stages.h"
#include "compiler/lower/stored_bitcode.h"
#include "compiler/passes/embed.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static hd_container read_images(const char *prefix) { return read_container(format("%s.images", prefix)); }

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

static hd_container with_images(LLVMModuleRef module, const hd_container *file, strings prefixes) {
    image_list images = {0};
    FOR_EACH (prefix, prefixes) {
        hd_container pass = read_images(*prefix);
        for (uint32_t i = 0; i < pass.image_count; i++) APPEND(images, pass.images[i]);
        if (pass.images[0].format == HD_FORMAT_NATIVE) link_native_code(module, format("%s" NATIVE_ENDING, *prefix));
    }
    return (hd_container){file->kernel_count, (uint32_t)images.count, file->kernels,
                          images.items,       .source = file->source, .link_id = file->link_id};
}

static void write_final(LLVMModuleRef module, const char *prefix) {
    verify_module(module, "final");
    write_module(module, format("%s.final.bc", prefix));
}

void embed(const char *prefix, const char *debug_level, pass_list passes) {
    LLVMModuleRef module = read_module(format("%s.optimized.bc", prefix));
    if (equals(debug_level, "none")) LLVMStripModuleDebugInfo(module);
    if (equals(debug_level, "lines")) run_passes(module, "strip-nonlinetable-debuginfo", NULL);

    hd_container file = read_images(prefix);
    bool is_unfinished = false;
    strings prefixes = {0};
    FOR_EACH (each, passes) {
        hd_container pass = read_images(each->prefix);
        require_same_definitions(&(reading){file, "the host", prefix},
                                 &(reading){pass, pass_name_of(each->target), each->prefix});
        is_unfinished |= pass.kernel_count && !pass.image_count;
        APPEND(prefixes, each->prefix);
    }

    if (is_unfinished) {
        embed_unfinished(module, file.kernel_count, store_bitcode(module, file, passes));
    } else {
        hd_container functions = file;
        functions.kernel_count = 0;
        if (file.function_count) store_bitcode(module, functions, passes);
        if (file.kernel_count) {
            hd_container container = with_images(module, &file, prefixes);
            embed_container(module, &container);
        }
    }
    embed_variable_list(module);
    write_final(module, prefix);
}

void finish(const char *prefix, hd_container unit, strings pass_prefixes) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", ir.context);
    LLVMSetSourceFileName(module, unit.source, strlen(unit.source));
    hd_container container = with_images(module, &unit, pass_prefixes);
    embed_finisher(module, &container);
    embed_variable_list(module);
    write_final(module, prefix);
}
