#include "compiler/targets/gpu/assembly.h"

#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"
#include "compiler/passes/check_items.h"
#include "compiler/passes/target_code.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

// To x86, "{a|b}" chooses between two syntaxes, and "%r1" is operand 1 with a modifier.
static const char *restore_text(const char *text) {
    static const char *const escapes[][2] = {{"$$", "$$"}, {"$(", "{"}, {"$|", "|"}, {"$)", "}"}, {"%%", "%"}};
    strings parts = {0};
    while (*text) {
        size_t i = 0, digits = starts_with(text, "${") ? strspn(text + 2, "0123456789") : 0;
        while (i < COUNT_OF(escapes) && !starts_with(text, escapes[i][0])) i++;
        if (digits && text[2 + digits] == ':') {
            APPEND(parts, format("%%%c%.*s", text[3 + digits], (int)digits, text + 2));
            text = strchr(text, '}') + 1;
        } else {
            APPEND(parts, i < COUNT_OF(escapes) ? escapes[i][1] : copy_text(text, 1));
            text += i < COUNT_OF(escapes) ? 2 : 1;
        }
    }
    return join(parts, "");
}

typedef LIST(LLVMTypeRef) type_list;

typedef struct {
    LLVMValueRef call;
    const operand_kind *kinds;
    strings constraints;
    type_list outputs, inputs;
    value_list arguments;
} statement;

static const operand_kind *kind_of(const statement *of, const char *disguise) {
    strings letters = {0};
    for (const operand_kind *kind = of->kinds; kind->letter; kind++) {
        if (is_one_of(disguise, kind->disguises)) return kind;
        APPEND(letters, kind->letter);
    }
    refuse_target_code(of->call, format("has an assembly operand whose constraint this GPU lacks; use one of %s",
                                        join(letters, ", ")));
}

static LLVMTypeRef register_type(const statement *of, const operand_kind *kind, LLVMTypeRef type) {
    if (!kind->bits) return type;
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(module_of(of->call)), type);
    bool is_truth = type == ir.i1 || (kind->bits == 1 && LLVMGetTypeKind(type) == LLVMIntegerTypeKind);
    if (bits != kind->bits && !is_truth)
        refuse_target_code(of->call,
                           format("gives the constraint \"%s\" an operand of %u bits, where it takes %u; cast "
                                  "the operand, or use another constraint",
                                  kind->letter, bits, kind->bits));
    return integer_type(kind->bits);
}

static LLVMValueRef convert(LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type) return value;
    if (type == ir.i1) return compare(value, LLVMIntNE, like(value, 0));
    return LLVMTypeOf(value) == ir.i1 ? LLVMBuildZExt(ir.builder, value, type, "") : reinterpret(value, type);
}

static LLVMTypeRef type_of_output(LLVMValueRef call, size_t index) {
    LLVMTypeRef type = LLVMTypeOf(call);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, (unsigned)index) : type;
}

static void add_output(statement *of, const char *constraint) {
    size_t marks = strspn(constraint, "=&");
    const operand_kind *kind = kind_of(of, constraint + marks);
    LLVMTypeRef type = register_type(of, kind, type_of_output(of->call, of->outputs.count));
    APPEND(of->outputs, type);
    APPEND(of->constraints, format("%.*s%s", (int)marks, constraint, kind->letter));
}

static void add_input(statement *of, const char *constraint) {
    LLVMValueRef value = LLVMGetOperand(of->call, (unsigned)of->inputs.count);
    LLVMTypeRef type;
    if (isdigit((unsigned char)*constraint) && of->outputs.count) {
        type = of->outputs.items[strtoul(constraint, NULL, 10)];
    } else {
        const operand_kind *kind = kind_of(of, constraint);
        constraint = kind->letter;
        type = register_type(of, kind, LLVMTypeOf(value));
    }
    if (equals(constraint, "n") && !LLVMIsAConstantInt(value))
        refuse_target_code(of->call, "gives the constraint \"n\" an operand that is not a constant; use a register");
    APPEND(of->inputs, type);
    APPEND(of->arguments, convert(value, type));
    APPEND(of->constraints, constraint);
}

static LLVMValueRef convert_outputs(const statement *of, LLVMValueRef made) {
    if (of->outputs.count < 2) return convert(made, LLVMTypeOf(of->call));
    LLVMValueRef all = LLVMGetPoison(LLVMTypeOf(of->call));
    for (unsigned i = 0; i < of->outputs.count; i++)
        all = LLVMBuildInsertValue(ir.builder, all,
                                   convert(LLVMBuildExtractValue(ir.builder, made, i, ""), type_of_output(of->call, i)),
                                   i, "");
    return all;
}

static void restore_statement(LLVMValueRef call, const operand_kind *kinds) {
    LLVMValueRef old = assembly_of(call);
    LLVMPositionBuilderBefore(ir.builder, call);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(call));
    statement of = {call, .kinds = kinds};
    char *rest = assembly_constraints(old);
    for (const char *each; (each = strsep(&rest, ","));) {
        if (*each == '=') add_output(&of, each);
        if (*each && *each != '=' && *each != '~') add_input(&of, each);
        if (equals(each, "~{memory}")) APPEND(of.constraints, each);
    }

    const char *text = restore_text(assembly_text(old)), *constraints = join(of.constraints, ",");
    // It may be copied for each of a thread's items, and its registers with it.
    if (touches_no_memory(call) && strstr(text, ".reg")) text = format("{\n%s\n}", text);
    LLVMTypeRef result = of.outputs.count ? of.outputs.items[0] : ir.void_type;
    if (of.outputs.count > 1)
        result = LLVMStructTypeInContext(ir.context, of.outputs.items, (unsigned)of.outputs.count, false);
    LLVMTypeRef type = LLVMFunctionType(result, of.inputs.items, (unsigned)of.inputs.count, false);
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, text, strlen(text), constraints, strlen(constraints),
                         LLVMGetInlineAsmHasSideEffects(old), false, LLVMInlineAsmDialectATT, false);
    LLVMValueRef made = LLVMBuildCall2(ir.builder, type, assembly, of.arguments.items, (unsigned)of.inputs.count, "");
    copy_call_attributes(made, call, LLVMAttributeFunctionIndex);
    replace_instruction(call, convert_outputs(&of, made));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}

void restore_assembly(LLVMModuleRef module, const operand_kind *kinds) {
    value_list calls = target_code_in(module);
    FOR_EACH (each, calls)
        if (assembly_of(*each)) restore_statement(*each, kinds);
}
