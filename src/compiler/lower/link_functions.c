// The units are those that the host's linker took, in its order, and a name goes to the definition that it chose.
#include "compiler/lower/link_functions.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/lower/stored_bitcode.h"
#include "compiler/passes/other_files.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// The first strong definition, or else the first weak one.
static const hd_container *definer_of(container_list units, const char *name) {
    const hd_container *weak = NULL;
    FOR_EACH (unit, units) {
        for (uint32_t f = 0; f < unit->function_count; f++) {
            if (!equals(unit->functions[f].name, name)) continue;
            if (!unit->functions[f].is_weak) return unit;
            if (!weak) weak = unit;
        }
    }
    return weak;
}

// Code that was read for one architecture serves another if it would run on every device of that one.
static unsigned rank_of(const hd_architecture *stored, const hd_architecture *wanted) {
    if (stored->family != wanted->family || stored->reach > wanted->reach) return 0;
    return stored == wanted
               ? UINT32_MAX
               : hd_target_rank((hd_target){.architecture = stored}, HD_FORMAT_BITCODE, wanted->level, (hd_modes){0});
}

static const hd_image *image_for(const hd_container *unit, hd_target wanted) {
    const hd_image *best = NULL;
    unsigned best_rank = 0;
    for (const hd_image *each = unit->images; each != unit->images + unit->image_count; each++) {
        unsigned rank = rank_of(each->target.architecture, wanted.architecture);
        if (rank > best_rank) best = each, best_rank = rank;
    }
    return best;
}

// Files that differ in such as -fshort-wchar or -mcmodel link on the host. LLVM would refuse, unless told only to warn.
static void allow_other_flags(LLVMModuleRef module) {
    enum { ON_CONFLICT_FAIL = 1, ON_CONFLICT_WARN = 2 };
    unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.module.flags");
    LLVMValueRef *flags = NEW_ARRAY(LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, "llvm.module.flags", flags);
    for (unsigned i = 0; i < count; i++)
        if (LLVMGetOperand(flags[i], 0) == int32(ON_CONFLICT_FAIL))
            LLVMReplaceMDNodeOperandWith(flags[i], 0, LLVMValueAsMetadata(int32(ON_CONFLICT_WARN)));
}

static LLVMModuleRef load_unit(container_list units, const hd_container *unit, const hd_image *image) {
    LLVMModuleRef module = load_bitcode(unit, image);
    allow_other_flags(module);
    FOR_EACH_FUNCTION (function, module) {
        if (is_marked_kernel(function) && !LLVMIsDeclaration(function)) make_internal(function);
        if (!is_shared_function(function)) continue;
        if (definer_of(units, name_of(function)) == unit)
            LLVMSetLinkage(function, LLVMExternalLinkage);
        else
            yield_definition(function);
    }
    return module;
}

static const hd_container *next_needed(LLVMModuleRef module, container_list units, hd_target wanted,
                                       const bool *is_linked) {
    FOR_EACH_FUNCTION (function, module) {
        const hd_container *unit = is_deferred(function) ? definer_of(units, name_of(function)) : NULL;
        if (unit && !is_linked[unit - units.items] && image_for(unit, wanted)) return unit;
    }
    return NULL;
}

static const char *explain_absence(container_list units, const char *name, hd_target wanted) {
    const hd_container *unit = definer_of(units, name);
    if (!unit)
        return format("calls '%s', which no object or static archive of this link defines with HD_FUNCTION; mark its "
                      "definition so, compile that with heddle-cc, and link it here: a shared library cannot supply it",
                      name);
    if (image_for(unit, wanted))
        return format("calls '%s', which %s defines for the host, but not for %s; keep HD_DEVICE_PASS and HD_ARCH_* "
                      "inside its body",
                      name, unit->source, pass_name_of(wanted));
    return format("calls '%s', but %s, which defines it, was not built for %s; compile that with %s=%s", name,
                  unit->source, pass_name_of(wanted), hd_families[wanted.architecture->family].flag,
                  pass_name_of(wanted));
}

// Of a struct that is passed or returned in memory.
static uint64_t bytes_in_memory(LLVMValueRef function_or_call, LLVMModuleRef module, unsigned parameter) {
    static const char kinds[][6] = {"byval", "sret"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        unsigned kind = LLVMGetEnumAttributeKindForName(kinds[i], strlen(kinds[i]));
        LLVMAttributeRef found = LLVMIsAFunction(function_or_call)
                                     ? LLVMGetEnumAttributeAtIndex(function_or_call, 1 + parameter, kind)
                                     : LLVMGetCallSiteEnumAttribute(function_or_call, 1 + parameter, kind);
        if (found) return store_size(module, LLVMGetTypeAttributeValue(found));
    }
    return 0;
}

static bool agrees(LLVMValueRef call, LLVMValueRef definition) {
    LLVMTypeRef type = LLVMGlobalGetValueType(definition);
    unsigned count = LLVMCountParams(definition), given = LLVMGetNumArgOperands(call);
    if (LLVMTypeOf(call) != LLVMGetReturnType(type) || given < count || (given > count && !LLVMIsFunctionVarArg(type)))
        return false;
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(LLVMGetParam(definition, i)) ||
            bytes_in_memory(call, module_of(call), i) != bytes_in_memory(definition, module_of(call), i))
            return false;
    return true;
}

static const char *spell_function(LLVMValueRef definition) {
    if (!LLVMGetSubprogram(definition)) return name_of(definition);
    metadata_list types = function_types(LLVMGetSubprogram(definition));
    strings parameters = {0};
    for (size_t i = 1; i < types.count; i++) APPEND(parameters, types.items[i] ? spell_type(types.items[i]) : "...");
    return format("%s %s(%s)", spell_type(types.count ? types.items[0] : NULL), name_of(definition),
                  parameters.count ? join(parameters, ", ") : "void");
}

static void check_prototypes(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        LLVMValueRef callee = callee_of(*each);
        if (!callee || LLVMIsDeclaration(callee) || agrees(*each, callee)) continue;
        error_at(place_of(*each),
                 "'%s' is declared here with other types than its definition has; declare it in a "
                 "header that both files include",
                 name_of(callee));
        note_at(place_of(callee), "it is defined as '%s'", spell_function(callee));
    }
    stop_on_errors();
}

LLVMModuleRef link_functions(container_list units, size_t unit, hd_target wanted, kernel_list *kernels) {
    const hd_container *own = &units.items[unit];
    LLVMModuleRef module = load_unit(units, own, image_for(own, wanted));
    *kernels = find_kernels(module);
    bool *is_linked = NEW_ARRAY(bool, units.count);
    is_linked[unit] = true;
    for (const hd_container *next; (next = next_needed(module, units, wanted, is_linked));) {
        is_linked[next - units.items] = true;
        link_into(module, load_unit(units, next, image_for(next, wanted)));
    }

    isolate_kernels(module, *kernels);
    check_prototypes(module);
    FOR_EACH_FUNCTION (function, module)
        if (is_deferred(function)) note_absence(function, explain_absence(units, name_of(function), wanted));
    return module;
}
