#include "compiler/passes/check_items.h"

#include "compiler/ir/debug_info.h"
#include "compiler/passes/complaints.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/other_files.h"
#include "compiler/passes/target_code.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#define ORIGIN "heddle-origin" // of a call: its index in `origins`

enum { MOST_STACK_BYTES = 120 << 10 }; // an item has just under 128 KiB on AMD's GPUs

typedef struct {
    const kernel *of;
    hd_family_id family;
    value_list calls;     // from the kernel to the function at hand
    value_map checked;    // functions and constants
    strings complaints;   // each is made once per kernel
    uint64_t stack_bytes; // of the function at hand and its callers
    bool has_refused;     // the instruction at hand
} walk;

typedef struct {
    const char *kernel_name, *place;
    frame_list frames;
} origin;

static LIST(origin) origins;
static bool awaits_link; // where all is checked again

// A stack slot has no line, but its first use has.
static LLVMValueRef with_line(LLVMValueRef instruction) {
    if (LLVMInstructionGetDebugLoc(instruction)) return instruction;
    value_list users = users_of(instruction);
    for (size_t i = users.count; i-- > 0;)
        if (LLVMInstructionGetDebugLoc(users.items[i])) return users.items[i];
    return instruction;
}

static origin origin_of(const walk *state, LLVMValueRef instruction) {
    origin found = {.kernel_name = state->of->signature.name};
    add_frames(with_line(instruction), &found.frames);
    for (size_t i = state->calls.count; i-- > 0;) add_frames(state->calls.items[i], &found.frames);
    found.place = found.frames.count ? found.frames.items[0].place : state->of->place;
    return found;
}

static void report(origin at, const char *complaint) {
    error_at(at.place, "kernel '%s' %s", at.kernel_name, complaint);
    for (size_t i = 1; i < at.frames.count; i++)
        note_at(at.frames.items[i].place, "'%s' is called here", at.frames.items[i - 1].function);
}

static void refuse(walk *state, LLVMValueRef instruction, const char *complaint) {
    state->has_refused = true;
    if (contains(state->complaints, complaint)) return;
    APPEND(state->complaints, complaint);
    report(origin_of(state, instruction), complaint);
}

// Targets see no debug information.
static void keep_origin(const walk *state, LLVMValueRef call) {
    const char *index = format("%zu", origins.count);
    APPEND(origins, origin_of(state, call));
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ir.context, ORIGIN, strlen(ORIGIN), index, (unsigned)strlen(index)));
}

void refuse_target_code(LLVMValueRef call, const char *complaint) {
    LLVMAttributeRef index = LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, ORIGIN, strlen(ORIGIN));
    unsigned length;
    if (index)
        report(origins.items[strtoul(LLVMGetStringAttributeValue(index, &length), NULL, 10)], complaint);
    else
        error_at(place_of(call), "a kernel %s", complaint);
    exit(1);
}

static const char *complain_of_variable(const walk *state, LLVMValueRef variable) {
    if (is_device_constant(variable)) return NULL;
    char *name = format("%s", name_of(variable)), *dot = strchr(name, '.'); // a static local is "function.name"
    if (dot) name = copy_text(dot + 1, strcspn(dot + 1, "."));
    if (!state->of->item && is_one_of(name, "stdin stdout stderr")) return NULL; // its call has a better complaint
    if (LLVMIsGlobalConstant(variable))
        return format("uses '%s', whose value is in another file; define it in this one, or pass it as an argument",
                      name);
    if (LLVMIsThreadLocal(variable))
        return format("uses the thread-local variable '%s'; make it a local one, or pass it as an argument", name);
    return format("uses the variable '%s', which lives on the host; make it const, or pass it as an argument", name);
}

static void check_constant(walk *state, LLVMValueRef user, LLVMValueRef constant) {
    if (!LLVMIsAConstant(constant) || LLVMIsAFunction(constant) || map_get(&state->checked, constant)) return;
    map_put(&state->checked, constant, constant);
    const char *complaint = NULL;
    if (LLVMIsABlockAddress(constant))
        complaint = "takes the address of a label; use switch instead of a computed goto";
    if (LLVMIsAGlobalIFunc(constant)) complaint = "uses a function that the host's loader chooses; call a plain one";
    if (LLVMIsAGlobalVariable(constant) && LLVMIsDeclaration(constant))
        complaint = complain_of_variable(state, constant);
    if (complaint) refuse(state, user, complaint);
    for (int i = 0; !complaint && i < LLVMGetNumOperands(constant); i++)
        check_constant(state, user, LLVMGetOperand(constant, (unsigned)i));
}

static void check_function(walk *state, LLVMValueRef function);

static bool is_on_call_stack(const walk *state, LLVMValueRef function) {
    FOR_EACH (each, state->calls)
        if (function_of(*each) == function) return true;
    return false;
}

static void follow_call(walk *state, LLVMValueRef call) {
    LLVMValueRef callee = callee_of(call);
    if (is_target_code(call)) {
        if (state->of->item) keep_origin(state, call);
        if (state->of->item && complain_of_arguments(call)) refuse(state, call, complain_of_arguments(call));
    } else if (!callee) {
        return;
    } else if (is_marker(callee)) {
        if (state->of->item && state->calls.count)
            refuse(state, call, "asks for its index in a function that cannot be inlined; pass the index to it");
    } else if (callee == function_of(call) || is_on_call_stack(state, callee)) {
        refuse(state, call, "is recursive; use a loop");
    } else if (state->of->item || LLVMGetSubprogram(callee)) { // the device library may have code for other targets
        APPEND(state->calls, call);
        check_function(state, callee);
        state->calls.count--;
    }
}

static void count_slot(walk *state, LLVMValueRef slot) {
    state->stack_bytes +=
        LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0)) * store_size(module_of(slot), LLVMGetAllocatedType(slot));
    if (state->stack_bytes > MOST_STACK_BYTES)
        refuse(state, slot,
               format("has more than %d bytes of variables on its stack; allocate large ones on the host with "
                      "hd_alloc, and pass the pointer",
                      MOST_STACK_BYTES));
}

static void check_instruction(walk *state, LLVMValueRef instruction) {
    state->has_refused = false;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        check_constant(state, instruction, LLVMGetOperand(instruction, (unsigned)i));
    if (state->has_refused && !callee_of(instruction)) return;
    const char *complaint = complaint_about(instruction, state->family);
    if (complaint)
        refuse(state, instruction, complaint);
    else if (LLVMIsACallInst(instruction))
        follow_call(state, instruction);
    else if (LLVMIsAAllocaInst(instruction) && !state->of->item) // inlined slots may share their room
        count_slot(state, instruction);
}

static void check_function(walk *state, LLVMValueRef function) {
    if (map_get(&state->checked, function)) return;
    map_put(&state->checked, function, function);
    uint64_t callers_bytes = state->stack_bytes;
    FOR_EACH_INSTRUCTION (each, function) check_instruction(state, each);
    state->stack_bytes = callers_bytes;
}

// To C, `const int n = 4; float a[n];` has a variable length.
static void fix_array_of_constant_length(LLVMValueRef slot) {
    if (!LLVMIsAConstantInt(LLVMGetOperand(slot, 0)) || !starts_with(name_of(slot), "vla")) return;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_of(slot));
    LLVMInstructionRemoveFromParent(slot);
    LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(entry));
    LLVMInsertIntoBuilder(ir.builder, slot);
}

// No stack grows by now, and the oldest PTX cannot say this.
static void drop_stack_mark(LLVMValueRef call) {
    if (LLVMTypeOf(call) != ir.void_type) LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
}

// The CPU's one pass has no single architecture.
static hd_family_id family_of(hd_target target) {
    return target.architecture ? target.architecture->family : HD_FAMILY_CPU;
}

void check_kernels(LLVMModuleRef module, kernel_list kernels, hd_target target) {
    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        if (LLVMIsAAllocaInst(*each))
            fix_array_of_constant_length(*each);
        else if (calls_intrinsic(*each, "stacksave.* stackrestore.*"))
            drop_stack_mark(*each);
    }
    FOR_EACH (each, kernels) check_function(&(walk){each, .family = family_of(target)}, each->function);
    stop_on_errors();
    make_target_code_convergent(module);
    awaits_link = has_deferred_calls(module);
}

void check_items(LLVMModuleRef module, kernel_list kernels, hd_target target) {
    (void)module;
    if (awaits_link) return;
    FOR_EACH (each, kernels) check_function(&(walk){each, .family = family_of(target)}, each->item);
    stop_on_errors();
}
