#include "compiler/lower/stored_bitcode.h"

#include "compiler/passes/device_constants.h"
#include "compiler/passes/embed.h"
#include "compiler/passes/other_files.h"
#include "compiler/support/report.h"
#include "compiler/support/settings.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <string.h>

static const char *with_link_id(const char *symbol, uint64_t link_id) {
    return format("%s." LINK_ID_FORMAT, symbol, (unsigned long long)link_id);
}

static buffer bitcode_of(LLVMModuleRef module) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    return (buffer){(char *)LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode)};
}

static void drop_kernels(LLVMModuleRef module) {
    FOR_EACH_FUNCTION (function, module)
        if (is_marked_kernel(function) && !LLVMIsDeclaration(function)) make_internal(function);
    run_passes(module, "globaldce", NULL);
}

// The symbols of other files, and the file's own static variables.
static void add_needs(LLVMModuleRef kept, strings *needs) {
    FOR_EACH_FUNCTION (function, kept)
        if (is_deferred(function) && !contains(*needs, name_of(function))) APPEND(*needs, name_of(function));
    FOR_EACH_GLOBAL (global, kept)
        if (is_device_constant(global) && !contains(*needs, symbol_of_constant(global)))
            APPEND(*needs, symbol_of_constant(global));
}

// The host's code may not name it at all. An undefined symbol has the linker take its member from an archive.
static void ask_linker_for(LLVMModuleRef module, const char *symbol) {
    LLVMValueRef known = LLVMGetNamedFunction(module, symbol);
    if (!known) known = LLVMGetNamedGlobal(module, symbol);
    if (known && !LLVMIsDeclaration(known)) return;
    const char *line = format(".globl \"%s\"\n", symbol);
    LLVMAppendModuleInlineAsm(module, line, strlen(line));
}

// Weak, as is all that carries a link id: an object may be linked twice.
static void offer_variable(LLVMModuleRef module, const char *symbol, uint64_t link_id) {
    LLVMValueRef variable = find_static_variable(module, symbol);
    LLVMValueRef alias =
        LLVMAddAlias2(module, LLVMGlobalGetValueType(variable), 0, variable, with_link_id(symbol, link_id));
    LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
    LLVMSetVisibility(alias, LLVMHiddenVisibility);
}

// Two files may have the same kernels and still their own static variables, so the host's code counts too.
static uint64_t choose_link_id(LLVMModuleRef module, const hd_container *file) {
    buffer host = bitcode_of(module), kept = serialize_container(file);
    uint64_t sums[] = {hd_checksum(host.data, host.size), hd_checksum(kept.data, kept.size)};
    return hd_checksum(sums, sizeof sums) | 1;
}

uint64_t store_bitcode(LLVMModuleRef module, hd_container file, pass_list passes) {
    hd_kernel_traits *no_traits = NEW_ARRAY(hd_kernel_traits, file.kernel_count);
    for (uint32_t k = 0; k < file.kernel_count; k++) no_traits[k] = (hd_kernel_traits){.entries = {"", ""}};
    image_list images = {0};
    strings needs = {0};
    FOR_EACH (pass, passes) {
        LLVMModuleRef kept = read_module(format("%s" BITCODE_ENDING, pass->prefix));
        if (!file.kernel_count) drop_kernels(kept);
        add_needs(kept, &needs);
        hd_image image = {pass->target, HD_FORMAT_BITCODE, HD_BITCODE_VERSION, .driver_options = pass->options,
                          .kernels = no_traits};
        buffer bitcode = bitcode_of(kept);
        if (!hd_image_pack(&image, bitcode.data, bitcode.size)) fatal("out of memory");
        APPEND(images, image);
    }
    file.images = images.items;
    file.image_count = (uint32_t)images.count;
    file.settings = settings;
    file.link_id = choose_link_id(module, &file);

    FOR_EACH (symbol, needs) {
        if (ends_with(*symbol, STATIC_ENDING))
            offer_variable(module, *symbol, file.link_id);
        else
            ask_linker_for(module, *symbol);
    }
    embed_bitcode(module, &file);
    return file.link_id;
}

LLVMModuleRef load_bitcode(const hd_container *unit, const hd_image *image) {
    char *bitcode;
    LLVMModuleRef module;
    if (hd_image_unpack(image, &bitcode) != HD_READ_OK ||
        LLVMParseBitcodeInContext2(
            ir.context, LLVMCreateMemoryBufferWithMemoryRange(bitcode, image->unpacked_bytes, "", false), &module))
        fatal("the object made from %s is damaged; compile it again", unit->source);
    FOR_EACH_GLOBAL (global, module)
        if (is_device_constant(global) && ends_with(name_of(global), STATIC_ENDING))
            set_name(global, with_link_id(name_of(global), unit->link_id));
    return module;
}
