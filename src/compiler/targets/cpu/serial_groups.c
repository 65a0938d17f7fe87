// The items take turns in one frame. At a barrier, the frame's slots are copied to the workspace, and the next item's
// are copied back. So a pointer to a variable stays good, and stepping goes straight on to the next item.
#include "compiler/targets/cpu/serial_groups.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/markers.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/groups.h"
#include "compiler/passes/local_memory.h"

enum { WORKSPACE = ITEM_PARAMETERS, MOST_STACK_BYTES = 256 << 10 };

// Barriers are numbered from 1. This stands for the kernel's start, and for its end.
enum { NO_BARRIER = 0 };

typedef struct {
    kernel of; // whose item is the group's function
    hd_kernel_traits *traits;
    LLVMBasicBlockRef start, arrive, next_item;
    value_list slots; // that each item has its own values in
    strings places;   // of the barriers

    // Slots of the group's.
    LLVMValueRef number;          // of the item at hand
    LLVMValueRef passed, reached; // the barrier that this round began at, and the one that the item has come to
    LLVMValueRef least, greatest; // of those that this round's items came to
    LLVMValueRef has_stopped;
} serial_group;

static LLVMValueRef parameter(const serial_group *group, unsigned index) { return LLVMGetParam(group->of.item, index); }
static LLVMValueRef get(LLVMValueRef slot) { return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(slot), slot, ""); }
static void set(LLVMValueRef slot, LLVMValueRef value) { LLVMBuildStore(ir.builder, value, slot); }

static void move_to_prologue(const serial_group *group) {
    LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(group->of.item)));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}

static LLVMValueRef add_slot(LLVMValueRef first_value) {
    LLVMValueRef slot = LLVMBuildAlloca(ir.builder, LLVMTypeOf(first_value), "");
    set(slot, first_value);
    return slot;
}

static LLVMValueRef local_size(const serial_group *group, unsigned d) {
    uint64_t offset = offsetof(hd_launch_block, group) + d * sizeof(uint16_t);
    return resize(load_at(integer_type(16), parameter(group, ITEM_BLOCK), offset, HD_BLOCK_ALIGNMENT), 64, false);
}

static LLVMValueRef from_workspace(const serial_group *group, size_t offset) {
    return load_at(ir.pointer, parameter(group, WORKSPACE), offset, sizeof(void *));
}

static LLVMValueRef resolve(LLVMValueRef marker, const void *group) {
    if (is_call_of(marker, LOCAL_MEMORY_FUNCTION)) return from_workspace(group, offsetof(hd_workspace, local_memory));
    unsigned d = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(marker, 0));
    return is_call_of(marker, GROUP_ID_FUNCTION) ? parameter(group, ITEM_X + d) : local_size(group, d);
}

// A slot's life has no one start and end any more.
static void gather_slots(const serial_group *group) {
    value_list instructions = {0};
    FOR_EACH_INSTRUCTION (each, group->of.item) APPEND(instructions, each);
    move_to_prologue(group);
    FOR_EACH (each, instructions) {
        if (LLVMIsAAllocaInst(*each)) {
            const char *name = format("%s", name_of(*each));
            LLVMInstructionRemoveFromParent(*each);
            LLVMInsertIntoBuilderWithName(ir.builder, *each, name);
        } else if (calls_intrinsic(*each, "lifetime.*")) {
            LLVMInstructionEraseFromParent(*each);
        }
    }
}

static serial_group take_over(const kernel *of, hd_kernel_traits *traits) {
    serial_group group = {*of, traits, .start = LLVMGetEntryBasicBlock(of->item)};
    group.of.item = begin_function(LLVMGetGlobalParent(of->item), format("hd.group.%s", of->signature.name),
                                   ir.void_type, TYPES(ir.pointer, ir.i64, ir.i64, ir.i64, ir.pointer));
    set_string_attribute(group.of.item, "probe-stack", "inline-asm");
    LLVMSetSubprogram(group.of.item, LLVMGetSubprogram(of->item));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(of->item));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(group.of.item, block);
    }
    LLVMBuildBr(ir.builder, group.start);
    gather_slots(&group);
    group.number = add_slot(int64(0));

    LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(group.start));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    LLVMReplaceAllUsesWith(LLVMGetParam(of->item, ITEM_BLOCK), parameter(&group, ITEM_BLOCK));
    LLVMValueRef rest = get(group.number);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef size = local_size(&group, d);
        LLVMReplaceAllUsesWith(LLVMGetParam(of->item, ITEM_X + d), LLVMBuildURem(ir.builder, rest, size, ""));
        rest = LLVMBuildUDiv(ir.builder, rest, size, "");
    }
    LLVMDeleteFunction(of->item);
    return group;
}

static uint32_t saturate(uint64_t bytes) { return bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX; }

static void place_locals(const serial_group *group) {
    local_layout locals = lay_out_locals(&group->of);
    group->traits->local_bytes = locals.bytes;
    if (locals.bytes > MOST_STACK_BYTES) group->traits->spare_bytes = locals.bytes;
    move_to_prologue(group);
    FOR_EACH (each, locals.variables) {
        if (group->traits->spare_bytes) {
            each->place =
                offset_pointer(from_workspace(group, offsetof(hd_workspace, spare)), int64((int64_t)each->offset));
            continue;
        }
        each->place = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i8, each->bytes), name_of(each->variable));
        LLVMSetAlignment(each->place, each->alignment);
        if (debugging.is_stepped) declare_moved_global(each->variable, each->place);
    }
    move_locals(group->of.item, &locals);
}

static uint64_t bytes_of(LLVMValueRef slot) {
    LLVMTypeRef all = LLVMArrayType2(LLVMGetAllocatedType(slot), LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0)));
    return store_size(module_of(slot), all);
}

static void copy_slots(const serial_group *group, bool saves) {
    LLVMValueRef distance = multiply(get(group->number), int64(group->traits->spare_item_bytes));
    LLVMValueRef kept = offset_pointer(from_workspace(group, offsetof(hd_workspace, spare)),
                                       add(distance, int64(group->traits->spare_bytes)));
    FOR_EACH (slot, group->slots) {
        LLVMValueRef bytes = int64((int64_t)bytes_of(*slot));
        LLVMBuildMemCpy(ir.builder, saves ? kept : *slot, 1, saves ? *slot : kept, 1, bytes);
        kept = offset_pointer(kept, bytes);
    }
}

// In place of the instruction and the rest of its block.
static void leave_item(LLVMValueRef instruction, LLVMValueRef slot, LLVMValueRef value, LLVMBasicBlockRef to) {
    LLVMPositionBuilderBefore(ir.builder, instruction);
    set(slot, value);
    LLVMBuildBr(ir.builder, to);
    if (LLVMGetNextInstruction(instruction)) LLVMInstructionEraseFromParent(LLVMGetNextInstruction(instruction));
    LLVMInstructionEraseFromParent(instruction);
}

// Gives the blocks that follow the barriers.
static block_list cut_item(serial_group *group, value_list barriers) {
    value_list returns = {0}, stops = calls_in(group->of.item, STOP_FUNCTION);
    FOR_EACH_INSTRUCTION (each, group->of.item)
        if (LLVMIsAReturnInst(each)) APPEND(returns, each);
    FOR_EACH (each, returns) leave_item(*each, group->reached, int32(NO_BARRIER), group->arrive);
    FOR_EACH (each, stops) leave_item(*each, group->has_stopped, LLVMConstAllOnes(ir.i1), group->next_item);
    block_list onward = {0};
    FOR_EACH (each, barriers) {
        APPEND(group->places, place_of_barrier(*each));
        APPEND(onward, successors_of(LLVMGetInstructionParent(*each)).items[0]);
        leave_item(*each, group->reached, int32((uint32_t)onward.count), group->arrive);
    }
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    return onward;
}

static void build_arrival(const serial_group *group) {
    move_to(group->arrive);
    LLVMValueRef reached = get(group->reached), greatest = get(group->greatest);
    set(group->least, lesser(reached, get(group->least)));
    set(group->greatest, choose(compare(reached, LLVMIntUGT, greatest), reached, greatest));
    continue_if(compare(reached, LLVMIntNE, int32(NO_BARRIER)), group->next_item);
    copy_slots(group, true);
    LLVMBuildBr(ir.builder, group->next_item);
}

static void report_missed_barrier(const serial_group *group) {
    LLVMValueRef place = LLVMConstNull(ir.pointer), workspace = parameter(group, WORKSPACE);
    for (uint32_t i = 0; i < group->places.count; i++)
        place = choose(compare(get(group->greatest), LLVMIntEQ, int32(i + 1)),
                       LLVMBuildGlobalString(ir.builder, group->places.items[i], "hd.place"), place);
    store_at(place, workspace, offsetof(hd_workspace, missed_barrier), sizeof(uint64_t));
    for (unsigned d = 0; d < 3; d++)
        store_at(parameter(group, ITEM_X + d), workspace, offsetof(hd_workspace, group) + d * sizeof(uint64_t),
                 sizeof(uint64_t));
}

static void build_turns(const serial_group *group, block_list onward) {
    move_to(group->next_item);
    LLVMBasicBlockRef resume = new_block("resume"), agreed = new_block("agreed"), done = new_block("done");
    set(group->number, add(get(group->number), int64(1)));
    LLVMValueRef item_count = multiply(local_size(group, 0), multiply(local_size(group, 1), local_size(group, 2)));
    continue_if(compare(get(group->number), LLVMIntEQ, item_count), resume);
    continue_if(LLVMBuildNot(ir.builder, get(group->has_stopped), ""), done);
    continue_if(compare(get(group->least), LLVMIntNE, get(group->greatest)), agreed);
    report_missed_barrier(group);
    LLVMBuildBr(ir.builder, done);

    move_to(agreed);
    continue_if(compare(get(group->greatest), LLVMIntNE, int32(NO_BARRIER)), done);
    set(group->passed, get(group->greatest));
    set(group->least, int32(UINT32_MAX));
    set(group->greatest, int32(NO_BARRIER));
    set(group->number, int64(0));
    LLVMBuildBr(ir.builder, resume);

    // Without this block, the code generator would put one before the start, where it cuts the prologue short.
    LLVMBasicBlockRef begin_again = new_block("begin_again");
    move_to(begin_again);
    LLVMBuildBr(ir.builder, group->start);

    move_to(resume);
    continue_if(compare(get(group->passed), LLVMIntNE, int32(NO_BARRIER)), begin_again);
    copy_slots(group, false);
    LLVMValueRef jump = LLVMBuildSwitch(ir.builder, get(group->passed), done, (unsigned)onward.count);
    for (uint32_t i = 0; i < onward.count; i++) LLVMAddCase(jump, int32(i + 1), onward.items[i]);
    move_to(done);
    LLVMBuildRetVoid(ir.builder);
}

LLVMValueRef build_serial_group(const kernel *of, hd_kernel_traits *traits) {
    fix_subgroup_size(of, 1);
    value_list barriers = calls_in(of->item, BARRIER_FUNCTION);
    FOR_EACH (each, barriers) split_before(LLVMGetNextInstruction(*each));
    serial_group group = take_over(of, traits);
    static const char *const markers[] = {GROUP_ID_FUNCTION, LOCAL_SIZE_FUNCTION, LOCAL_MEMORY_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(markers); i++) replace_marker(&group.of, markers[i], resolve, &group);

    if (barriers.count) run_function_passes(group.of.item, "reg2mem");
    uint64_t item_bytes = 0;
    FOR_EACH_IN_BLOCK (each, LLVMGetEntryBasicBlock(group.of.item)) {
        if (!barriers.count || !LLVMIsAAllocaInst(each)) continue;
        APPEND(group.slots, each);
        item_bytes += bytes_of(each);
    }
    traits->spare_item_bytes = saturate(item_bytes);
    place_locals(&group);

    group.passed = add_slot(int32(NO_BARRIER)), group.reached = add_slot(int32(NO_BARRIER));
    group.least = add_slot(int32(UINT32_MAX)), group.greatest = add_slot(int32(NO_BARRIER));
    group.has_stopped = add_slot(LLVMConstNull(ir.i1));
    group.arrive = new_block("arrive"), group.next_item = new_block("next_item");
    block_list onward = cut_item(&group, barriers);
    build_arrival(&group);
    build_turns(&group, onward);
    return group.of.item;
}
