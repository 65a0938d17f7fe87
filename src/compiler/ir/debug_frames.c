#include "compiler/ir/debug_frames.h"

#include "compiler/ir/debug_info.h"

#include <string.h>

// The C interface has no names for these, so they are as in LLVM 22's nodes.
enum { SUBPROGRAM_UNIT_OPERAND = 5, VARIABLE_NAME_OPERAND = 1, VARIABLE_TYPE_OPERAND = 3, DIRECTIVES_ONLY = 3 };

enum { DWARF_UNSIGNED = 7 };

static LLVMValueRef as_value(LLVMMetadataRef node) { return LLVMMetadataAsValue(ir.context, node); }
static LLVMValueRef operand_of(LLVMMetadataRef node, unsigned index) { return LLVMGetOperand(as_value(node), index); }

static void set_unit(LLVMMetadataRef subprogram, LLVMMetadataRef unit) {
    LLVMReplaceMDNodeOperandWith(as_value(subprogram), SUBPROGRAM_UNIT_OPERAND, unit);
}

static LLVMMetadataRef subprogram_at(LLVMMetadataRef location) {
    return subprogram_around(LLVMDILocationGetScope(location));
}

LLVMMetadataRef location_at(unsigned line, LLVMMetadataRef scope) {
    return LLVMDIBuilderCreateDebugLocation(ir.context, line, 0, scope, NULL);
}

LLVMMetadataRef add_frame(LLVMValueRef function, LLVMMetadataRef model) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(LLVMGetGlobalParent(function));
    LLVMMetadataRef file = LLVMDIScopeGetFile(model);
    unsigned line = LLVMDISubprogramGetLine(model);
    LLVMMetadataRef subprogram =
        LLVMDIBuilderCreateFunction(builder, file, name_of(function), strlen(name_of(function)), "", 0, file, line,
                                    LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), true,
                                    true, line, LLVMDIFlagArtificial, true);
    set_unit(subprogram, LLVMValueAsMetadata(operand_of(model, SUBPROGRAM_UNIT_OPERAND)));
    LLVMSetSubprogram(function, subprogram);
    LLVMDisposeDIBuilder(builder);
    return subprogram;
}

bool belongs_to(LLVMMetadataRef location, LLVMMetadataRef subprogram) {
    while (LLVMDILocationGetInlinedAt(location)) location = LLVMDILocationGetInlinedAt(location);
    return subprogram_at(location) == subprogram;
}

void settle_locations(LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    if (!subprogram) return;
    FOR_EACH_INSTRUCTION (each, function) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(each);
        if (location && belongs_to(location, subprogram)) continue;
        bool may_be_inlined = callee_of(each) && !LLVMIsDeclaration(callee_of(each));
        LLVMInstructionSetDebugLoc(each, may_be_inlined ? location_at(0, subprogram) : NULL);
    }
}

static void declare(const char *name, LLVMMetadataRef type, LLVMValueRef slot, LLVMMetadataRef subprogram,
                    LLVMMetadataRef inlined_at) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module_of(slot));
    unsigned line = LLVMDISubprogramGetLine(subprogram);
    LLVMMetadataRef variable = LLVMDIBuilderCreateAutoVariable(
        builder, subprogram, name, strlen(name), LLVMDIScopeGetFile(subprogram), line, type, false, LLVMDIFlagZero, 0);
    LLVMDIBuilderInsertDeclareRecordBefore(
        builder, slot, variable, LLVMDIBuilderCreateExpression(builder, NULL, 0),
        LLVMDIBuilderCreateDebugLocation(ir.context, line, 0, subprogram, inlined_at), LLVMGetNextInstruction(slot));
    LLVMDisposeDIBuilder(builder);
}

static LLVMMetadataRef variable_of(LLVMValueRef global) {
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind)
            return LLVMDIGlobalVariableExpressionGetVariable(node);
    }
    return NULL;
}

// It is declared in each inlined copy of the function that has it; in all of them if it stands at file scope.
void declare_moved_global(LLVMValueRef global, LLVMValueRef slot) {
    LLVMMetadataRef variable = variable_of(global);
    if (!variable) return;
    unsigned length;
    const char *name = LLVMGetMDString(operand_of(variable, VARIABLE_NAME_OPERAND), &length);
    LLVMMetadataRef type = LLVMValueAsMetadata(operand_of(variable, VARIABLE_TYPE_OPERAND)),
                    scope = LLVMDIVariableGetScope(variable);
    bool is_at_file_scope = LLVMGetMetadataKind(scope) == LLVMDICompileUnitMetadataKind;
    value_map declared = {0};
    FOR_EACH_INSTRUCTION (each, function_of(slot)) {
        for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(each); at; at = LLVMDILocationGetInlinedAt(at)) {
            LLVMMetadataRef caller = LLVMDILocationGetInlinedAt(at);
            LLVMValueRef copy = caller ? as_value(caller) : slot;
            if (map_get(&declared, copy) || (!is_at_file_scope && subprogram_at(at) != subprogram_around(scope)))
                continue;
            map_put(&declared, copy, copy);
            declare(copy_text(name, length), type, slot, subprogram_at(at), caller);
        }
    }
}

void declare_numbers(const char *name, LLVMValueRef slot, unsigned count) {
    static const char element_name[] = "unsigned long";
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module_of(slot));
    LLVMMetadataRef element = LLVMDIBuilderCreateBasicType(builder, element_name, strlen(element_name), 64,
                                                           DWARF_UNSIGNED, LLVMDIFlagZero),
                    range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
    declare(name, LLVMDIBuilderCreateArrayType(builder, 64ULL * count, 0, element, &range, 1), slot,
            LLVMGetSubprogram(function_of(slot)), NULL);
    LLVMDisposeDIBuilder(builder);
}

// A unit's kind cannot be changed, so all functions move to a new one.
void keep_line_directives(LLVMModuleRef module) {
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMMetadataRef unit = NULL;
    FOR_EACH_FUNCTION (function, module) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
        if (!subprogram || LLVMIsDeclaration(function)) continue;
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the interface passes any kind on
        LLVMDWARFEmissionKind kind = (LLVMDWARFEmissionKind)DIRECTIVES_ONLY;
        if (!unit)
            unit = LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageC11, LLVMDIScopeGetFile(subprogram),
                                                  "", 0, true, "", 0, 0, "", 0, kind, 0, false, false, "", 0, "", 0);
        set_unit(subprogram, unit);
    }
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions)
        for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(*each); unit && at; at = LLVMDILocationGetInlinedAt(at))
            set_unit(subprogram_at(at), unit);
    LLVMDisposeDIBuilder(builder);
    run_passes(module, "strip-dead-debug-info", NULL);
}
