// Combines the totals of all teams within the same launch. They are the leaves of a tree in the scratch memory. Each
// stores its total and counts itself at its parent, and the last to arrive there goes on with all the children's. So no
// team waits for another, and the order of arrival changes only who does the work. That one also resets the counter.
#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/local_memory.h"
#include "compiler/targets/reductions/reductions.h"

// One level of the tree. Each is a counter.
typedef struct {
    LLVMValueRef node, nodes;
    LLVMValueRef first_record, first_parent; // of the level, among all
} level;

static LLVMValueRef is_first(const team *items) {
    return compare(items->index ? items->index : int64(0), LLVMIntULT, int64(1));
}

static record record_of(const kernel *of, const team *items, LLVMValueRef number) {
    return record_at(of, offset_pointer(LOAD_PLAN(ir.pointer, of, items->block, records),
                                        multiply(number, int64(of->record_bytes))));
}

// Gives an i32: whether it was the last.
static LLVMValueRef arrive(LLVMValueRef counter, LLVMValueRef siblings) {
    build_fence(LLVMAtomicOrderingAcquireRelease, "");
    LLVMValueRef before =
        LLVMBuildAtomicRMW(ir.builder, LLVMAtomicRMWBinOpAdd, counter, int32(1), LLVMAtomicOrderingMonotonic, false);
    return resize(compare(add(before, int32(1)), LLVMIntEQ, resize(siblings, 32, false)), 32, false);
}

// Goes on in the team that arrived last.
static void hand_in(const kernel *of, const team *items, record total, LLVMValueRef number, LLVMValueRef parent,
                    LLVMValueRef siblings, LLVMBasicBlockRef done) {
    LLVMValueRef counter =
        offset_pointer(LOAD_PLAN(ir.pointer, of, items->block, counters), multiply(parent, int64(sizeof(uint32_t))));
    LLVMValueRef was_last = items->index ? add_local_variable(LLVMGetGlobalParent(of->item), ir.i32, "hd.was_last")
                                         : add_slot(sizeof(uint32_t), sizeof(uint32_t));
    LLVMBasicBlockRef after = begin_if(is_first(items));
    copy_record(of, record_of(of, items, number), total, ALL_OF_THEM);
    store_at(arrive(counter, siblings), was_last, 0, sizeof(uint32_t));
    end_if(after);
    if (items->index) call_marker(BARRIER_FUNCTION, ir.void_type, NULL, 0);
    continue_if(compare(load_at(ir.i32, was_last, 0, sizeof(uint32_t)), LLVMIntNE, int32(0)), done);

    build_fence(LLVMAtomicOrderingAcquireRelease, "");
    after = begin_if(is_first(items));
    LLVMSetOrdering(store_at(int32(0), counter, 0, sizeof(uint32_t)), LLVMAtomicOrderingMonotonic);
    end_if(after);
}

static void gather(const kernel *of, const team *items, record total, LLVMValueRef first, LLVMValueRef count) {
    clear_record(of, total, ALL_OF_THEM, FOR_TOTAL);
    counted_loop children =
        begin_loop(items->index ? items->index : int64(0), count, items->index ? items->count : int64(1));
    combine_records(of, total, record_of(of, items, add(first, children.index)), ALL_OF_THEM);
    end_loop(&children);
}

static void store_results(const kernel *of, const team *items, record total) {
    LLVMBasicBlockRef after = begin_if(is_first(items));
    FOR_EACH (each, of->reductions) {
        uint64_t offset = offsetof(hd_launch_block, arguments) + of->slots[each->parameter].offset;
        copy_accumulator(each, load_at(ir.pointer, items->block, offset, HD_BLOCK_ALIGNMENT),
                         place_in(of, total, each));
    }
    end_if(after);
}

void finish_reduction(const kernel *of, const team *items, LLVMValueRef number, LLVMValueRef teams, record total) {
    level at = {add_counter(number), add_counter(teams), add_counter(int64(0)), add_counter(int64(0))};
    LLVMBasicBlockRef climb = new_block("climb"), root = new_block("root"), done = new_block("done");
    LLVMBuildBr(ir.builder, climb);

    move_to(climb);
    if (items->index) combine_in_team(of, items, total);
    LLVMValueRef node = read_counter(at.node), nodes = read_counter(at.nodes), records = read_counter(at.first_record);
    continue_if(compare(nodes, LLVMIntUGT, int64(1)), root);
    LLVMValueRef shift = LOAD_PLAN(ir.i64, of, items->block, fan_in_shift);
    LLVMValueRef parent = shift_right(node, shift), eldest = shift_left(parent, shift);
    LLVMValueRef siblings = lesser(shift_left(int64(1), shift), subtract(nodes, eldest));
    hand_in(of, items, total, add(records, node), add(read_counter(at.first_parent), parent), siblings, done);
    gather(of, items, total, add(records, eldest), siblings);

    LLVMValueRef parents = add(shift_right(subtract(nodes, int64(1)), shift), int64(1));
    set_counter(at.node, parent);
    set_counter(at.nodes, parents);
    set_counter(at.first_record, add(records, nodes));
    set_counter(at.first_parent, add(read_counter(at.first_parent), parents));
    forbid_unrolling(LLVMBuildBr(ir.builder, climb));

    move_to(root);
    store_results(of, items, total);
    end_if(done);
}
