// HD_CONSTANT variables on the host, where each is an ordinary global whose address names it to the runtime.
#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/passes/annotations.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/embed.h"
#include "compiler/support/containers.h"

#include <inttypes.h>
#include <string.h>

#define CURE "; keep HD_DEVICE_PASS and HD_ARCH_* away from its declaration"

_Static_assert(sizeof(hd_variable_record) == 24 && sizeof(hd_variable_list) == 8, "the IR below mirrors these");

static const char *source_of(LLVMModuleRef module) {
    size_t length;
    return LLVMGetSourceFileName(module, &length);
}

LLVMValueRef find_static_variable(LLVMModuleRef module, const char *symbol) {
    LLVMValueRef found = LLVMGetNamedGlobal(module, copy_text(symbol, strlen(symbol) - strlen(STATIC_ENDING)));
    if (!found || !is_device_constant(found))
        error_at(source_of(module), "HD_CONSTANT '%s' is defined for kernels, but not for the host" CURE,
                 source_name_of(symbol));
    stop_on_errors();
    return found;
}

static LLVMValueRef variable_for(LLVMModuleRef module, const hd_variable_slot *slot, const hd_image *image) {
    LLVMValueRef found = ends_with(slot->symbol, STATIC_ENDING) ? find_static_variable(module, slot->symbol)
                                                                : LLVMGetNamedGlobal(module, slot->symbol);
    if (!found) {
        found = LLVMAddGlobal(module, LLVMArrayType2(ir.i8, slot->bytes), slot->symbol);
        LLVMSetSection(found, CONSTANT_SECTION);
    }
    if (constant_size(found) != slot->bytes)
        error_at(source_of(module), "HD_CONSTANT '%s' has %" PRIu64 " bytes, but %" PRIu64 " for %s" CURE,
                 source_name_of(slot->symbol), constant_size(found), slot->bytes, pass_name_of(image->target));
    stop_on_errors();
    return found;
}

LLVMValueRef define_variable_addresses(LLVMModuleRef module, const hd_container *container) {
    value_list addresses = {0};
    for (const hd_image *image = container->images; image < container->images + container->image_count; image++)
        for (uint32_t v = 0; v < image->variable_count; v++)
            APPEND(addresses, variable_for(module, &image->variables[v], image));
    if (!addresses.count) return LLVMConstNull(ir.pointer);
    return define_global(module, "heddle.variable_addresses", constant_array(addresses), true);
}

static LLVMValueRef describe(LLVMValueRef variable) {
    const char *name = source_name_of(name_of(variable));
    LLVMValueRef text = define_global(LLVMGetGlobalParent(variable), "heddle.variable_name",
                                      LLVMConstStringInContext2(ir.context, name, strlen(name), false), true);
    return constant_struct(VALUES(variable, int64((int64_t)constant_size(variable)), text));
}

void embed_variable_list(LLVMModuleRef module) {
    value_list records = {0}, globals = globals_of(module);
    FOR_EACH (each, globals) {
        if (is_device_constant(*each) && LLVMIsThreadLocal(*each))
            error_at(source_of(module), "HD_CONSTANT '%s' is thread-local; remove one of the two",
                     source_name_of(name_of(*each)));
        else if (is_device_constant(*each) && constant_size(*each))
            APPEND(records, describe(*each));
        if (is_in_section(*each, CONSTANT_SECTION)) LLVMSetSection(*each, "");
    }
    stop_on_errors();
    if (!records.count) return;
    APPEND(records, LLVMConstNull(LLVMTypeOf(records.items[0])));
    LLVMValueRef list = constant_struct(VALUES(int64(HD_MODULE_VERSION), constant_array(records)));
    add_registration(module, "variables", define_global(module, "heddle.variables", list, true), NULL);
}
