// Combines the totals of a work-group's items, by a fixed tree.
#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/local_memory.h"
#include "compiler/targets/reductions/reductions.h"

enum { MOST_SLOTS = 256, SLOT_BUDGET = 4096 }; // of local memory, without shuffles

// What is combined at once: all small accumulators, or one element of a large array.
typedef struct {
    const kernel *of;
    const reduction *array;
    uint32_t bytes; // a multiple of a shuffle's
    LLVMValueRef own, slots;
} piece;

static void combine(const piece *it, LLVMValueRef into, LLVMValueRef from) {
    if (it->array)
        combine_elements(it->array, into, from);
    else
        combine_records(it->of, (record){.small = into}, (record){.small = from}, SMALL_ONES);
}

static unsigned alignment_of(const piece *it) { return alignment_at(it->of->record_alignment, it->bytes); }

static void copy(const piece *it, LLVMValueRef to, LLVMValueRef from) {
    LLVMBuildMemCpy(ir.builder, to, alignment_of(it), from, alignment_of(it), int64(it->bytes));
}

static LLVMValueRef slot_at(const piece *it, LLVMValueRef index) {
    return offset_pointer(it->slots, multiply(index, int64(it->bytes)));
}

static void meet(void) { call_marker(BARRIER_FUNCTION, ir.void_type, NULL, 0); }
static LLVMValueRef is_below(LLVMValueRef a, LLVMValueRef b) { return compare(a, LLVMIntULT, b); }

// Gives the loop, and the distance that it halves from `width / 2` to 1.
static counted_loop begin_halving(unsigned width, LLVMValueRef *step) {
    counted_loop levels = begin_loop(int64(0), int64(__builtin_ctz(width)), int64(1));
    *step = shift_right(int64(width / 2), levels.index);
    return levels;
}

// The first lane gets the result of the first `count`.
static void fold_lanes(const piece *it, unsigned width, LLVMValueRef lane, LLVMValueRef count) {
    LLVMValueRef other = add_slot(it->bytes, alignment_of(it)), step;
    counted_loop levels = begin_halving(width, &step);
    LLVMValueRef source = differing(lane, step);
    for (uint32_t at = 0; at < it->bytes; at += sizeof(uint32_t)) {
        LLVMValueRef word = LLVMBuildFreeze(ir.builder, load_at(ir.i32, it->own, at, sizeof(uint32_t)), "");
        store_at(call_marker(SHUFFLE_FUNCTION, ir.i32, VALUES(word, resize(source, 32, false))), other, at,
                 sizeof(uint32_t));
    }
    LLVMBasicBlockRef after = begin_if(both(is_below(lane, step), is_below(source, count)));
    combine(it, it->own, other);
    end_if(after);
    end_loop(&levels);
}

static void fold_by_shuffles(const piece *it, const team *items) {
    LLVMValueRef width = int64(items->subgroup_size), lane = both(items->index, int64(items->subgroup_size - 1));
    LLVMValueRef subgroups = LLVMBuildUDiv(ir.builder, add(items->count, int64(items->subgroup_size - 1)), width, "");
    fold_lanes(it, items->subgroup_size, lane, subtract(items->count, subtract(items->index, lane)));
    LLVMBasicBlockRef after = begin_if(is_below(lane, int64(1)));
    copy(it, slot_at(it, LLVMBuildUDiv(ir.builder, items->index, width, "")), it->own);
    end_if(after);
    meet();

    after = begin_if(is_below(items->index, width));
    LLVMBasicBlockRef loaded = begin_if(is_below(lane, subgroups));
    copy(it, it->own, slot_at(it, lane));
    end_if(loaded);
    unsigned most_subgroups =
        (LLVMIsAConstantInt(items->count) ? HD_GROUP_THREADS : HD_MAX_GROUP_ITEMS) / items->subgroup_size;
    fold_lanes(it, most_subgroups, lane, subgroups);
    end_if(after);
    if (it->array) meet(); // before the next element takes the slots
}

// Where there are more items than slots, they take turns.
static void fold_in_memory(const piece *it, const team *items, unsigned slots) {
    LLVMBasicBlockRef after = begin_if(is_below(items->index, int64(slots)));
    copy(it, slot_at(it, items->index), it->own);
    end_if(after);
    meet();
    counted_loop turns = begin_loop(int64(slots), items->count, int64(slots));
    LLVMValueRef in_turn = subtract(items->index, turns.index), step;
    after = begin_if(is_below(in_turn, int64(slots)));
    combine(it, slot_at(it, in_turn), it->own);
    end_if(after);
    meet();
    end_loop(&turns);

    counted_loop levels = begin_halving(slots, &step);
    LLVMValueRef pairs = lesser(step, subtract(items->count, lesser(step, items->count)));
    after = begin_if(is_below(items->index, pairs));
    combine(it, slot_at(it, items->index), slot_at(it, add(items->index, step)));
    end_if(after);
    meet();
    end_loop(&levels);
    after = begin_if(is_below(items->index, int64(1)));
    copy(it, it->own, it->slots);
    end_if(after);
}

static void fold(piece it, const team *items) {
    unsigned slots = HD_MAX_GROUP_ITEMS / items->subgroup_size;
    while (items->subgroup_size == 1 && (slots > MOST_SLOTS || slots * it.bytes > SLOT_BUDGET)) slots /= 2;
    it.slots = add_local_variable(LLVMGetGlobalParent(it.of->item), LLVMArrayType2(ir.i8, (uint64_t)slots * it.bytes),
                                  "hd.slots");
    LLVMSetAlignment(it.slots, alignment_of(&it));
    if (items->subgroup_size > 1)
        fold_by_shuffles(&it, items);
    else
        fold_in_memory(&it, items, slots);
}

void combine_in_team(const kernel *of, const team *items, record total) {
    if (of->small_bytes) fold((piece){of, .bytes = of->small_bytes, .own = total.small}, items);
    FOR_EACH (each, of->reductions) {
        if (!each->is_large) continue;
        piece one = {of, each,
                     .bytes = each->element_bytes < sizeof(uint32_t) ? sizeof(uint32_t) : each->element_bytes};
        one.own = add_slot(one.bytes, alignment_of(&one));
        counted_loop elements = begin_loop(int64(0), int64(reduction_bytes(each)), int64(each->element_bytes));
        LLVMValueRef element = offset_pointer(place_in(of, total, each), elements.index);
        LLVMBuildMemCpy(ir.builder, one.own, each->alignment, element, each->alignment, int64(each->element_bytes));
        fold(one, items);
        LLVMBuildMemCpy(ir.builder, element, each->alignment, one.own, each->alignment, int64(each->element_bytes));
        forbid_unrolling(end_loop(&elements));
    }
}
