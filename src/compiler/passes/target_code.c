#include "compiler/passes/target_code.h"

#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"

#include <llvm-c/Analysis.h>
#include <string.h>

#define SPACES " \t\r\n"

bool is_target_code(LLVMValueRef instruction) {
    LLVMValueRef callee = callee_of(instruction);
    return assembly_of(instruction) || (callee && is_one_of(name_of(callee), "llvm.nvvm.* llvm.amdgcn.*"));
}

value_list target_code_in(LLVMModuleRef module) {
    value_list instructions = instructions_of(module), calls = {0};
    FOR_EACH (each, instructions)
        if (is_target_code(*each)) APPEND(calls, *each);
    return calls;
}

strings mnemonics_in(const char *text) {
    strings words = {0};
    while (*text) {
        size_t length = strcspn(text, SPACES ";{}$");
        const char *colon = memchr(text, ':', length), *comment_end = strstr(text, "*/");
        if (starts_with(text, "//")) {
            length = strcspn(text, "\n");
        } else if (starts_with(text, "/*") && comment_end) {
            length = (size_t)(comment_end + 2 - text);
        } else if (starts_with(text, "${") || *text == '@') { // a label's number, or a predicate
            length = strcspn(text, *text == '@' ? SPACES : "}");
        } else if (!length) {
            length = 1 + (*text == '$' && text[1]);
        } else if (colon && colon[1] != ':') { // a label
            length = (size_t)(colon + 1 - text);
        } else if (!starts_with(text + length, "${")) {
            APPEND(words, copy_text(text, length));
            length = strcspn(text, ";");
        }
        text += length;
    }
    return words;
}

// No x86 mnemonic has a dot inside it, and nearly all of PTX's do.
static bool is_ptx(const char *mnemonic) {
    return strchr(mnemonic + 1, '.') ||
           is_one_of(mnemonic, ".reg .shared .local .param .pragma bra trap exit brkpt pmevent");
}

hd_family_id owner_of_target_code(LLVMValueRef call, hd_family_id pass) {
    if (!assembly_of(call)) return starts_with(name_of(callee_of(call)), "llvm.nvvm.") ? HD_FAMILY_CUDA : HD_FAMILY_HIP;
    strings mnemonics = mnemonics_in(assembly_text(assembly_of(call)));
    FOR_EACH (each, mnemonics) {
        if (is_one_of(*each, "s_* v_* ds_* global_* flat_* scratch_* buffer_* tbuffer_* image_*")) return HD_FAMILY_HIP;
        if (is_ptx(*each)) return HD_FAMILY_CUDA;
    }
    return !mnemonics.count && (pass == HD_FAMILY_CUDA || pass == HD_FAMILY_HIP) ? pass : HD_FAMILY_CPU;
}

// What LLVM's verifier says of such a call, in a module of its own.
static const char *verdict_on(LLVMValueRef original) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", ir.context);
    LLVMValueRef callee = callee_of(original);
    LLVMValueRef caller = begin_function(module, "caller", ir.void_type, NULL, 0);
    if (calls_intrinsic(original, "amdgcn.*")) LLVMSetFunctionCallConv(caller, LLVMAMDGPUKERNELCallConv);
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(original); i++) {
        LLVMValueRef value = LLVMGetOperand(original, i);
        bool is_number = LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value);
        APPEND(arguments, is_number ? value : LLVMBuildFreeze(ir.builder, LLVMGetPoison(LLVMTypeOf(value)), ""));
    }
    LLVMBuildCall2(ir.builder, LLVMGetCalledFunctionType(original),
                   LLVMAddFunction(module, name_of(callee), LLVMGlobalGetValueType(callee)), arguments.items,
                   (unsigned)arguments.count, "");
    LLVMBuildRetVoid(ir.builder);
    char *verdict;
    LLVMVerifyModule(module, LLVMReturnStatusAction, &verdict);
    LLVMClearInsertionPosition(ir.builder);
    LLVMDisposeModule(module);
    return verdict;
}

const char *complain_of_declaration(LLVMValueRef intrinsic_call) {
    static value_map right_types;
    LLVMValueRef callee = callee_of(intrinsic_call);
    unsigned id = LLVMGetIntrinsicID(callee);
    if (!id) return format("calls '%s', which is not an intrinsic of LLVM 22; check its spelling", name_of(callee));

    LLVMTypeRef type = LLVMGetCalledFunctionType(intrinsic_call);
    if (!LLVMIntrinsicIsOverloaded(id)) {
        LLVMTypeRef right = LLVMIntrinsicGetType(ir.context, id, NULL, 0);
        if (type == right) return NULL;
        return format("calls '%s' as '%s'; declare it as '%s'", name_of(callee), LLVMPrintTypeToString(type),
                      LLVMPrintTypeToString(right));
    }
    if (map_get(&right_types, callee) == type) return NULL;
    const char *verdict = verdict_on(intrinsic_call);
    if (strstr(verdict, "Intrinsic has incorrect") || strstr(verdict, "variable arg") || strstr(verdict, "mangled"))
        return format("calls '%s' as '%s', which it is not; correct its declaration", name_of(callee),
                      LLVMPrintTypeToString(type));
    map_put(&right_types, callee, type);
    return NULL;
}

const char *complain_of_arguments(LLVMValueRef call) {
    const char *verdict = assembly_of(call) ? "" : verdict_on(call);
    if (!*verdict) return NULL;
    return format(strstr(verdict, "non-immediate") ? "passes '%s' a variable where it takes a constant; pass a constant"
                                                   : "passes '%s' an argument that it does not take; check its range",
                  name_of(callee_of(call)));
}

static void make_convergent(LLVMValueRef function) {
    add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
}

void make_target_code_convergent(LLVMModuleRef module) {
    value_map visited = {0};
    value_list calls = target_code_in(module);
    FOR_EACH (each, calls) {
        if (assembly_of(*each)) add_call_attribute(*each, "convergent");
        visit_callers(function_of(*each), &visited, make_convergent);
    }
}
