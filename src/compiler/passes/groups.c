#include "compiler/passes/groups.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/local_memory.h"
#include "compiler/support/file.h"

#include <string.h>

#define PLACE "heddle-place"

void note_barrier_places(LLVMModuleRef module) {
    LLVMValueRef barrier = LLVMGetNamedFunction(module, BARRIER_FUNCTION);
    value_list calls = barrier ? users_of(barrier) : (value_list){0};
    FOR_EACH (each, calls) {
        const char *place = path_name(place_of(*each));
        LLVMAddCallSiteAttribute(
            *each, LLVMAttributeFunctionIndex,
            LLVMCreateStringAttribute(ir.context, PLACE, strlen(PLACE), place, (unsigned)strlen(place)));
    }
}

const char *place_of_barrier(LLVMValueRef barrier) {
    LLVMAttributeRef place = LLVMGetCallSiteStringAttribute(barrier, LLVMAttributeFunctionIndex, PLACE, strlen(PLACE));
    if (!place) return ""; // the compiler's own
    unsigned length;
    const char *text = LLVMGetStringAttributeValue(place, &length);
    return copy_text(text, length);
}

void replace_marker(const kernel *of, const char *name, LLVMValueRef (*build)(LLVMValueRef call, const void *context),
                    const void *context) {
    value_list calls = calls_in(of->item, name);
    FOR_EACH (each, calls) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMValueRef result = build(*each, context);
        if (result) LLVMReplaceAllUsesWith(*each, result);
        LLVMInstructionEraseFromParent(*each);
    }
}

static LLVMValueRef given(LLVMValueRef call, const void *value) {
    (void)call;
    return (LLVMValueRef)value;
}

static LLVMValueRef own_value(LLVMValueRef call, const void *unused) {
    (void)unused;
    return resize(LLVMGetOperand(call, 0), width_of(call), false);
}

void fix_subgroup_size(const kernel *of, unsigned size) {
    replace_marker(of, SUBGROUP_SIZE_FUNCTION, given, int32(size));
    if (size == 1) {
        replace_marker(of, SUBGROUP_BARRIER_FUNCTION, given, NULL);
        replace_marker(of, BALLOT_FUNCTION, own_value, NULL);
        replace_marker(of, SHUFFLE_FUNCTION, own_value, NULL);
    }
    run_function_passes(of->item, "sccp,simplifycfg,instcombine<no-verify-fixpoint>,early-cse,adce,simplifycfg");
}

void return_instead(LLVMValueRef call) {
    reopen(LLVMGetInstructionParent(call));
    LLVMInstructionEraseFromParent(call);
    LLVMBuildRetVoid(ir.builder);
}

static LLVMValueRef build_barrier(void) { return call_marker(BARRIER_FUNCTION, ir.void_type, NULL, 0); }

// Values go through memory while the edges change.
funnel funnel_barriers(LLVMValueRef item) {
    value_list barriers = calls_in(item, BARRIER_FUNCTION), returns = {0};
    FOR_EACH (each, barriers) split_before(LLVMGetNextInstruction(*each));
    run_function_passes(item, "reg2mem");
    FOR_EACH_INSTRUCTION (each, item)
        if (LLVMIsAReturnInst(each)) APPEND(returns, each);

    LLVMBasicBlockRef meeting = LLVMAppendBasicBlockInContext(ir.context, item, "meeting");
    move_to(meeting);
    LLVMBasicBlockRef done = new_block("done");
    LLVMValueRef origin = LLVMBuildPhi(ir.builder, ir.i32, "");
    funnel made = {.barrier = build_barrier()};
    made.onward = LLVMBuildSwitch(ir.builder, origin, done, (unsigned)barriers.count);
    move_to(done);
    LLVMBuildRetVoid(ir.builder);

    for (size_t i = 0; i < barriers.count + returns.count; i++) {
        bool is_barrier = i < barriers.count;
        LLVMValueRef from = is_barrier ? barriers.items[i] : returns.items[i - barriers.count];
        LLVMValueRef number = int32(is_barrier ? (uint32_t)i + 1 : 0);
        LLVMBasicBlockRef block = LLVMGetInstructionParent(from);
        if (is_barrier) {
            APPEND(made.places, place_of_barrier(from));
            LLVMAddCase(made.onward, number, successors_of(block).items[0]);
            LLVMInstructionEraseFromParent(from);
        }
        reopen(block);
        LLVMBuildBr(ir.builder, meeting);
        LLVMAddIncoming(origin, &number, &block, 1);
    }
    run_function_passes(item, "mem2reg,adce");
    return made;
}

static void set_flag(LLVMValueRef flag, uint32_t value) {
    LLVMSetOrdering(store_at(int32(value), flag, 0, sizeof(uint32_t)), LLVMAtomicOrderingMonotonic);
}

// A second barrier keeps an early item from setting the flag while a late one has yet to read it.
static void return_if_set(LLVMValueRef flag, LLVMValueRef barrier, bool needs_all_items) {
    LLVMBasicBlockRef block = split_before(LLVMGetNextInstruction(barrier)), onward = successors_of(block).items[0];
    reopen(block);
    LLVMValueRef seen = load_at(ir.i32, flag, 0, sizeof(uint32_t));
    if (needs_all_items)
        build_barrier();
    else
        LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    continue_if(compare(seen, LLVMIntNE, int32(0)), onward);
    LLVMBuildRetVoid(ir.builder);
}

void stop_together(const kernel *of, bool needs_all_items) {
    value_list stops = calls_in(of->item, STOP_FUNCTION), barriers = calls_in(of->item, BARRIER_FUNCTION);
    if (!stops.count || !barriers.count) {
        FOR_EACH (each, stops) return_instead(*each);
        return;
    }
    LLVMValueRef flag = add_local_variable(LLVMGetGlobalParent(of->item), ir.i32, "hd.stopped");
    FOR_EACH (each, stops) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        set_flag(flag, 1);
        build_fence(LLVMAtomicOrderingSequentiallyConsistent, GROUP_SCOPE);
        return_instead(*each);
    }
    // This barrier is funnelled too. Otherwise a stop that is reached both before and after the first meeting makes a
    // second loop, and AMD's GPUs hold an item that leaves the inner one until the others have finished.
    move_to_start(of->item);
    set_flag(flag, 0);
    build_barrier();
    if (needs_all_items)
        return_if_set(flag, funnel_barriers(of->item).barrier, true);
    else
        FOR_EACH (each, barriers) return_if_set(flag, *each, false);
}
