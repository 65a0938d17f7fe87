// Finds the C library's ways to print and to fail an assertion, and hd_at's, and leads them to src/device/messages.c.
#include "compiler/passes/lower_messages.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"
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
static LLVMValueRef recorder_of(LLVMModuleRef module) {
    static const char name[] = "hd_record_failure_";
    LLVMTypeRef type =
        LLVMFunctionType(ir.pointer, TYPES(ir.pointer, ir.pointer, ir.i64, ir.i64, ir.i64, ir.i64), false);
    return LLVMGetNamedFunction(module, name) ?: LLVMAddFunction(module, name, type);
}

// NULL unless the program calls that function as its header declares it.
static LLVMValueRef begin_failure(LLVMModuleRef module, const char *name, LLVMTypeRef *parameters, unsigned count) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function || !LLVMIsDeclaration(function) ||
        LLVMGlobalGetValueType(function) != LLVMFunctionType(ir.void_type, parameters, count, false))
        return NULL;
    LLVMValueRef body = begin_function(module, "assert", ir.void_type, parameters, count);
    LLVMReplaceAllUsesWith(function, body);
    LLVMDeleteFunction(function);
    return body;
}

static void end_failure(LLVMValueRef body, LLVMValueRef expression, unsigned file_parameter, bool has_words) {
    LLVMValueRef arguments[ASSERTION_WORDS + FAULT_WORDS] = {call_messages(), recorder_of(LLVMGetGlobalParent(body)),
                                                             expression, LLVMGetParam(body, file_parameter),
                                                             LLVMGetParam(body, file_parameter + 1)};
    for (unsigned w = 0; w < FAULT_WORDS; w++)
        arguments[ASSERTION_WORDS + w] = has_words ? LLVMGetParam(body, file_parameter + 2 + w) : int64(0);
    LLVMValueRef failure = call_named(ASSERTION_FUNCTION, ir.void_type, arguments, COUNT_OF(arguments));
    LLVMBuildUnreachable(ir.builder);
    static const char *const attributes[] = {"noreturn", "nounwind", "cold", "nomerge"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        add_attribute(callee_of(failure), LLVMAttributeFunctionIndex, attributes[i], 0);
        add_attribute(body, LLVMAttributeFunctionIndex, attributes[i], 0);
    }
}

static void define_failures(LLVMModuleRef module) {
    LLVMValueRef body = begin_failure(module, "__assert_fail", TYPES(ir.pointer, ir.pointer, ir.i32, ir.pointer));
    if (body) end_failure(body, LLVMGetParam(body, 0), 1, false);

    LLVMTypeRef parameters[2 + FAULT_WORDS] = {ir.pointer, ir.i32};
    for (unsigned w = 0; w < FAULT_WORDS; w++) parameters[2 + w] = ir.i64;
    body = begin_failure(module, VIEW_FAULT_FUNCTION, parameters, COUNT_OF(parameters));
    if (body) end_failure(body, LLVMConstNull(ir.pointer), 0, true);
}

void lower_messages(LLVMModuleRef module, kernel_list kernels) {
    (void)kernels;
    lower_prints(module);
    define_failures(module);
}

void finish_messages(LLVMModuleRef module, kernel_list kernels) {
    (void)module;
    FOR_EACH (each, kernels) merge_assertions(each);
}
