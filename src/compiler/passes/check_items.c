// Refuses what not every device can do, at the user's line. It sees the same code for each target, so a build for the
// CPU alone finds what a GPU would refuse.
#include "compiler/passes/check_items.h"

#include "compiler/ir/debug_info.h"

#include <string.h>

typedef struct {
    const kernel *of;
    value_list calls;   // from the item to the function at hand
    value_map checked;  // functions and constants
    strings complaints; // each is made once per kernel
} walk;

static void refuse(walk *state, LLVMValueRef instruction, const char *complaint) {
    if (contains(state->complaints, complaint)) return;
    APPEND(state->complaints, complaint);
    frame_list frames = {0};
    add_frames(instruction, &frames);
    for (size_t i = state->calls.count; i-- > 0;) add_frames(state->calls.items[i], &frames);
    error_at(frames.count ? frames.items[0].place : state->of->place, "kernel '%s' %s", state->of->signature.name,
             complaint);
    for (size_t i = 1; i < frames.count; i++)
        note_at(frames.items[i].place, "'%s' is called here", frames.items[i - 1].function);
}

static const char *complain_of_call(const char *name) {
    if (equals(name, "__assert_fail")) name = "assert";
    if (is_one_of(name, "malloc calloc realloc free aligned_alloc hd_alloc hd_free"))
        return format("calls '%s'; allocate on the host with hd_alloc, and pass the pointer", name);
    return format("calls '%s', which devices do not have; define it in this file or a header, or keep the call from "
                  "kernels with #ifndef HD_DEVICE_PASS",
                  name);
}

static void check_constant(walk *state, LLVMValueRef user, LLVMValueRef constant) {
    if (!LLVMIsAConstant(constant) || map_get(&state->checked, constant)) return;
    if (LLVMIsAFunction(constant) || LLVMIsAGlobalIFunc(constant) || LLVMIsABlockAddress(constant)) {
        refuse(state, user, "keeps the address of a function or label; choose with if or switch instead");
        return;
    }
    map_put(&state->checked, constant, constant);
    if (LLVMIsAGlobalVariable(constant) && LLVMIsDeclaration(constant)) {
        const char *name = name_of(constant), *dot = strchr(name, '.'); // a static local is "function.name"
        refuse(
            state, user,
            LLVMIsGlobalConstant(constant)
                ? format("uses '%s', whose value is in another file; define it in this one, or pass it as an argument",
                         name)
                : format("uses the variable '%s', which lives on the host; make it const, or pass it as an argument",
                         dot ? dot + 1 : name));
    }
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        check_constant(state, user, LLVMGetOperand(constant, (unsigned)i));
}

static bool is_too_wide(LLVMValueRef value) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMX86_FP80TypeKind || kind == LLVMFP128TypeKind;
}

static bool grows_stack(LLVMValueRef instruction) {
    return LLVMIsAAllocaInst(instruction) &&
           (!LLVMIsAConstant(LLVMGetOperand(instruction, 0)) ||
            LLVMGetInstructionParent(instruction) != LLVMGetEntryBasicBlock(function_of(instruction)));
}

static void check_function(walk *state, LLVMValueRef function);

static bool is_on_call_stack(const walk *state, LLVMValueRef function) {
    FOR_EACH (each, state->calls)
        if (callee_of(*each) == function) return true;
    return false;
}

static void check_call(walk *state, LLVMValueRef instruction) {
    LLVMValueRef callee = callee_of(instruction);
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) ||
        calls_intrinsic(instruction, "x86.* returnaddress frameaddress* readcyclecounter read_register* eh.*")) {
        refuse(state, instruction,
               "uses the host processor's assembly or intrinsics; guard them with #ifndef HD_DEVICE_PASS");
    } else if (calls_intrinsic(instruction, "va_start*")) {
        refuse(state, instruction, "uses a function that takes '...'; give it a fixed list of parameters");
    } else if (!callee) {
        refuse(state, instruction, "calls a function through a pointer; call it by name, or choose with if or switch");
    } else if (is_marker(callee)) {
        if (state->calls.count)
            refuse(state, instruction, "asks for its index in a function that cannot be inlined; pass the index to it");
    } else if (is_on_call_stack(state, callee)) {
        refuse(state, instruction, "is recursive; use a loop");
    } else if (!LLVMIsDeclaration(callee)) {
        APPEND(state->calls, instruction);
        check_function(state, callee);
        state->calls.count--;
    } else if (!LLVMGetIntrinsicID(callee)) {
        refuse(state, instruction, complain_of_call(name_of(callee)));
    }
}

static void check_instruction(walk *state, LLVMValueRef instruction) {
    bool is_call = LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction);
    bool has_wide_float = is_too_wide(instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction) - is_call; i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        has_wide_float |= is_too_wide(operand);
        check_constant(state, instruction, operand);
    }
    if (has_wide_float)
        refuse(state, instruction, "computes with long double or __float128, which GPUs lack; use double");
    else if (grows_stack(instruction))
        refuse(state, instruction, "has an array of variable length on its stack; give it a constant size");
    else if (library_name_for(instruction))
        refuse(state, instruction, complain_of_call(library_name_for(instruction)));
    else if (is_call)
        check_call(state, instruction);
}

static void check_function(walk *state, LLVMValueRef function) {
    if (map_get(&state->checked, function)) return;
    map_put(&state->checked, function, function);
    FOR_EACH_INSTRUCTION (each, function) check_instruction(state, each);
}

void check_items(LLVMModuleRef module, kernel_list kernels, hd_target target) {
    (void)module, (void)target;
    FOR_EACH (each, kernels) check_function(&(walk){.of = each}, each->item);
    stop_on_errors();
}
