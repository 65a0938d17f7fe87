// Finds the C library's ways to print and to fail an assertion, and leads them to src/device/messages.c.
#include "compiler/passes/lower_messages.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/passes/message_sites.h"

#include <string.h>

// A program's own function of such a name is left alone. glibc's header has a body for putchar, which uses stdout.
static bool is_from_library(LLVMValueRef function) {
    return LLVMIsDeclaration(function) || strstr(place_of(function), "/bits/stdio.h:");
}

static value_list arguments_from(LLVMValueRef instruction, unsigned first) {
    value_list arguments = {0};
    for (unsigned i = first; i < LLVMGetNumArgOperands(instruction); i++) {
        static const char by_value[] = "byval";
        unsigned kind = LLVMGetEnumAttributeKindForName(by_value, strlen(by_value));
        if (LLVMGetCallSiteEnumAttribute(instruction, 1 + i, kind))
            build_refusal("passes printf a struct or a large vector; print its parts");
        APPEND(arguments, LLVMGetOperand(instruction, i));
    }
    return arguments;
}

static LLVMValueRef print_one(LLVMValueRef instruction, const char *format_text) {
    return build_printf(instruction, add_constant_bytes(module_of(instruction), format_text, strlen(format_text) + 1),
                        arguments_from(instruction, 0));
}

static bool passes(LLVMValueRef instruction, unsigned index, LLVMTypeRef type) {
    return index < LLVMGetNumArgOperands(instruction) && LLVMTypeOf(LLVMGetOperand(instruction, index)) == type;
}

// NULL for any other call, which check_items will judge.
static LLVMValueRef lower_print(LLVMValueRef instruction, const char *name) {
    if (equals(name, "puts") && passes(instruction, 0, ir.pointer)) return print_one(instruction, "%s\n");
    if (equals(name, "putchar") && passes(instruction, 0, ir.i32))
        return either(print_one(instruction, "%c"), both(LLVMGetOperand(instruction, 0), int32(UINT8_MAX)));
    unsigned first = equals(name, "__printf_chk");
    if (!is_one_of(name, "printf __printf_chk") || !passes(instruction, first, ir.pointer)) return NULL;
    return build_printf(instruction, LLVMGetOperand(instruction, first), arguments_from(instruction, first + 1));
}

static void lower_prints(LLVMModuleRef module) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        LLVMValueRef callee = callee_of(*each);
        if (!callee || LLVMTypeOf(*each) != ir.i32 || !is_one_of(name_of(callee), "printf __printf_chk puts putchar") ||
            !is_from_library(callee))
            continue;
        move_before(*each);
        LLVMValueRef result = lower_print(*each, name_of(callee));
        if (result) replace_instruction(*each, result);
    }
}

// The recorder is an argument so that it is linked in, and keeps its parameters until merge_assertions calls it.
static void define_assert_fail(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetNamedFunction(module, "__assert_fail");
    LLVMTypeRef usual = LLVMFunctionType(ir.void_type, TYPES(ir.pointer, ir.pointer, ir.i32, ir.pointer), false);
    if (!function || !LLVMIsDeclaration(function) || LLVMGlobalGetValueType(function) != usual) return;
    LLVMValueRef recorder = LLVMAddFunction(
        module, "hd_record_failure_",
        LLVMFunctionType(ir.void_type, TYPES(ir.pointer, ir.pointer, ir.i64, ir.i64, ir.i64, ir.i64), false));

    LLVMValueRef body =
        begin_function(module, "assert", ir.void_type, TYPES(ir.pointer, ir.pointer, ir.i32, ir.pointer));
    LLVMValueRef failure = call_named(
        ASSERTION_FUNCTION, ir.void_type,
        VALUES(call_messages(), recorder, LLVMGetParam(body, 0), LLVMGetParam(body, 1), LLVMGetParam(body, 2)));
    LLVMBuildUnreachable(ir.builder);
    static const char *const attributes[] = {"noreturn", "nounwind", "cold", "nomerge"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        add_attribute(callee_of(failure), LLVMAttributeFunctionIndex, attributes[i], 0);
        add_attribute(body, LLVMAttributeFunctionIndex, attributes[i], 0);
    }
    LLVMReplaceAllUsesWith(function, body);
    LLVMDeleteFunction(function);
}

void lower_messages(LLVMModuleRef module, kernel_list kernels) {
    (void)kernels;
    lower_prints(module);
    define_assert_fail(module);
}

void finish_messages(LLVMModuleRef module, kernel_list kernels) {
    (void)module;
    FOR_EACH (each, kernels) merge_assertions(each);
}
