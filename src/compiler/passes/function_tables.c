// SPIR-V has no pointers to functions, and indices and barriers need all code inlined. So a function's address becomes
// a small number, and a call through one becomes a switch over the functions that can arrive there.
//
// Such calls are first inlined into the kernel. Then each use of a helper has a switch of its own, and one kernel does
// not come to depend on another's functions.
#include "compiler/passes/function_tables.h"

#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/debug_info.h"
#include "compiler/passes/complaints.h"
#include "compiler/passes/other_files.h"
#include "compiler/passes/pointer_targets.h"

#include <llvm-c/DebugInfo.h>

#define SWITCH_NAME "heddle.switch"

static value_map numbers;
static int64_t last_number;

static LLVMValueRef number_of(LLVMValueRef function) {
    if (!map_get(&numbers, function)) map_put(&numbers, function, int64(++last_number));
    return map_get(&numbers, function);
}

static void fail_assertion(LLVMValueRef site) {
    frame_list frames = {0};
    add_frames(site, &frames);
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(site, &length);
    const char *texts[] = {"the pointer that is called holds a function of that type",
                           file ? copy_text(file, length) : "", frames.count ? frames.items[0].function : ""};
    LLVMValueRef text[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) text[i] = LLVMBuildGlobalString(ir.builder, texts[i], "text");
    call_named("__assert_fail", ir.void_type, VALUES(text[0], text[1], int32(LLVMGetDebugLocLine(site)), text[2]));
    LLVMBuildUnreachable(ir.builder);
}

// Its parameters are the call's operands: the arguments, and then the pointer.
static LLVMValueRef build_switch(LLVMValueRef site, value_list callees) {
    unsigned count = LLVMGetNumArgOperands(site);
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i <= count; i++) types[i] = LLVMTypeOf(LLVMGetOperand(site, i));
    LLVMValueRef chooser = begin_function(module_of(site), SWITCH_NAME, LLVMTypeOf(site), types, count + 1);
    LLVMValueRef *parameters = NEW_ARRAY(LLVMValueRef, count + 1);
    LLVMGetParams(chooser, parameters);

    LLVMBasicBlockRef unknown = new_block("unknown");
    LLVMValueRef cases = LLVMBuildSwitch(ir.builder, reinterpret(parameters[count], ir.i64), unknown, 0);
    FOR_EACH (callee, callees) {
        move_to(new_block("case"));
        LLVMAddCase(cases, number_of(*callee), LLVMGetInsertBlock(ir.builder));
        LLVMValueRef result = call(*callee, parameters, count);
        for (unsigned i = 0; i < count; i++) copy_call_attributes(result, site, 1 + i);
        LLVMBuildRet(ir.builder, LLVMTypeOf(site) == ir.void_type ? NULL : result);
    }
    move_to(unknown);
    fail_assertion(site);
    force_inline(chooser);
    return chooser;
}

// The inliner splits the block, and gives each case the place of the call.
static void call_by_switch(LLVMValueRef site, value_list callees) {
    LLVMValueRef chooser = build_switch(site, callees);
    value_list operands = {0};
    for (int i = 0; i < LLVMGetNumOperands(site); i++) APPEND(operands, LLVMGetOperand(site, (unsigned)i));
    LLVMPositionBuilderBefore(ir.builder, site);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(site));
    replace_instruction(site, call(chooser, operands.items, (unsigned)operands.count));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}

static bool compares_with_host(pointer_targets *known, LLVMValueRef comparison) {
    for (unsigned side = 0; side < 2; side++) {
        target_set own = targets_of(known, LLVMGetOperand(comparison, side));
        if ((own.functions.count || own.has_table) && targets_of(known, LLVMGetOperand(comparison, !side)).has_host)
            return true;
    }
    return false;
}

static void note_misuse(pointer_targets *known, LLVMValueRef instruction) {
    if (LLVMIsAICmpInst(instruction) && compares_with_host(known, instruction))
        leave_complaint(instruction, "compares the address of a function or table with one from the host, where it "
                                     "differs; pass an index into a const table instead");
    if (hands_out_function(known, instruction))
        leave_complaint(instruction, "stores the address of a function where it outlasts the kernel; store an index "
                                     "into a const table instead");
}

static void note_misuses(LLVMValueRef kernel_function) {
    pointer_targets *known = find_pointer_targets(kernel_function);
    FOR_EACH (function, known->reached)
        FOR_EACH_INSTRUCTION (each, *function) note_misuse(known, each);
}

typedef struct {
    LLVMValueRef site;
    value_list callees;
} resolution;

static void resolve_in(pointer_targets *known, LLVMValueRef function) {
    LIST(resolution) found = {0};
    FOR_EACH_INSTRUCTION (each, function) {
        if (!is_indirect_call(each)) continue;
        target_set targets = targets_of(known, LLVMGetCalledValue(each));
        value_list callees = callees_of(known, each);
        if (targets.has_host) continue;
        if (callees.count || !targets.functions.count)
            APPEND(found, (resolution){each, callees});
        else
            leave_complaint(each, format("calls '%s' as a function of another type; make the types agree",
                                         name_of(targets.functions.items[0])));
    }
    FOR_EACH (each, found) call_by_switch(each->site, each->callees);
}

static bool recurses(pointer_targets *known, LLVMValueRef function, value_map *entered, value_map *left) {
    if (map_get(entered, function)) return !map_get(left, function);
    map_put(entered, function, function);
    FOR_EACH_INSTRUCTION (each, function) {
        value_list callees = LLVMIsACallInst(each) ? callees_of(known, each) : (value_list){0};
        FOR_EACH (callee, callees)
            if (recurses(known, *callee, entered, left)) return true;
    }
    map_put(left, function, function);
    return false;
}

// Inlining would never end. So each call is resolved where it stands, and check_kernels will find the circle.
static void resolve_in_place(LLVMModuleRef module, kernel_list kernels) {
    FOR_EACH_FUNCTION (function, module) remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
    FOR_EACH (each, kernels) {
        pointer_targets *known = find_pointer_targets(each->function);
        FOR_EACH (function, known->reached) resolve_in(known, *function);
    }
    run_passes(module, "always-inline", NULL);
}

// Each round inlines one more level of calls.
static void resolve_calls(LLVMModuleRef module, kernel_list kernels) {
    pointer_targets **known = NEW_ARRAY(pointer_targets *, kernels.count);
    for (size_t size = 0, old_size = 1; size != old_size || LLVMGetNamedFunction(module, SWITCH_NAME);) {
        run_passes(module, "always-inline,function(sroa,instsimplify)", NULL);
        for (size_t k = 0; k < kernels.count; k++) {
            known[k] = find_pointer_targets(kernels.items[k].function);
            if (!recurses(known[k], kernels.items[k].function, &(value_map){0}, &(value_map){0})) continue;
            resolve_in_place(module, kernels);
            return;
        }
        for (size_t k = 0; k < kernels.count; k++) resolve_in(known[k], kernels.items[k].function);
        old_size = size;
        size = instructions_of(module).count;
    }
}

// A computed goto names its function too, and is refused later.
static bool has_address_taken(LLVMValueRef function) {
    bool is_taken = false;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABlockAddress(user) || LLVMIsAGlobalIFunc(user)) return false;
        is_taken |= !LLVMIsACallInst(user) || use != LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1);
    }
    return is_taken;
}

static void replace_address(LLVMValueRef function) {
    value_list users = users_of(function), calls = {0};
    FOR_EACH (user, users)
        if (callee_of(*user) == function) APPEND(calls, *user);
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(number_of(function), ir.pointer));
    FOR_EACH (each, calls) LLVMSetOperand(*each, (unsigned)LLVMGetNumOperands(*each) - 1, function);
}

void resolve_indirect_calls(LLVMModuleRef module, kernel_list kernels) {
    if (has_deferred_calls(module)) return; // at the link, all code is known
    value_map inlined = {0};
    bool takes_addresses = false;
    FOR_EACH_FUNCTION (function, module) {
        if (is_x86_wrapper(function)) remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        takes_addresses |= has_address_taken(function);
        FOR_EACH_INSTRUCTION (each, function)
            if (is_indirect_call(each)) visit_callers(function, &inlined, force_inline);
    }
    if (!takes_addresses && !inlined.count) return;

    resolve_calls(module, kernels);
    FOR_EACH (each, kernels) note_misuses(each->function);
    FOR_EACH_FUNCTION (function, module)
        if (has_address_taken(function)) replace_address(function);
    run_passes(module, "globaldce", NULL);
}
