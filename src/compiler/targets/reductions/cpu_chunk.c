// A chunk on the CPU. Item i goes to lane i mod LANES of an array of accumulators, so the loop over the items carries
// nothing from one to the next. It is vectorised like any other, and no width of vector changes a bit of the result.
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/debugging.h"
#include "compiler/targets/cpu/vector_report.h"
#include "compiler/targets/reductions/reductions.h"

#include <llvm-c/DebugInfo.h>

enum { LANES = 256, CHUNK_COST = 32768 }; // in instructions, which outweigh handing a chunk to another thread

typedef struct {
    const kernel *of;
    LLVMValueRef *arrays; // for each reduction. A large one has one lane
} lane_set;

static LLVMValueRef lane_of(const lane_set *lanes, const reduction *which, LLVMValueRef lane) {
    LLVMValueRef array = lanes->arrays[which - lanes->of->reductions.items];
    return which->is_large ? array : offset_pointer(array, multiply(lane, int64(reduction_bytes(which))));
}

// void (block, x, y, z, the large arrays, each small one's lane). Its stores to the lanes are unconditional.
static LLVMValueRef build_step(const kernel *of) {
    LIST(LLVMTypeRef) types = {0};
    for (size_t i = 0; i <= ITEM_PARAMETERS + of->reductions.count; i++)
        APPEND(types, i >= ITEM_X && i <= ITEM_Z ? ir.i64 : ir.pointer);
    LLVMValueRef step =
        begin_function(LLVMGetGlobalParent(of->item), "hd.step", ir.void_type, types.items, (unsigned)types.count);
    LLVMValueRef *arguments = NEW_ARRAY(LLVMValueRef, types.count), *lanes = arguments + ITEM_PARAMETERS + 1;
    LLVMGetParams(step, arguments);
    record total = {add_slot(of->small_bytes, of->record_alignment), arguments[ITEM_PARAMETERS]};
    FOR_EACH (each, of->reductions)
        if (!each->is_large) copy_accumulator(each, place_in(of, total, each), lanes[each - of->reductions.items]);
    run_item(of, arguments, total);
    FOR_EACH (each, of->reductions)
        if (!each->is_large) copy_accumulator(each, lanes[each - of->reductions.items], place_in(of, total, each));
    LLVMBuildRetVoid(ir.builder);

    locate_combining_calls(of, step, LLVMGetSubprogram(of->item));
    run_passes(LLVMGetGlobalParent(step), "always-inline", NULL);
    if (!runs_serially()) run_function_passes(step, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,sroa");
    force_inline(step);
    return step;
}

static void run_lanes(const lane_set *lanes, LLVMValueRef step, bool is_parallel, LLVMValueRef block,
                      const LLVMValueRef place[3], LLVMValueRef first_lane, LLVMValueRef count, record running) {
    counted_loop items = begin_loop(int64(0), count, int64(1));
    value_list arguments = {0};
    LLVMValueRef fixed[] = {block, add_indices(place[0], items.index), place[1], place[2], running.arrays};
    for (size_t i = 0; i < COUNT_OF(fixed); i++) APPEND(arguments, fixed[i]);
    FOR_EACH (each, lanes->of->reductions)
        APPEND(arguments, lane_of(lanes, each, add_indices(first_lane, items.index)));
    LLVMValueRef made = call(step, arguments.items, (unsigned)arguments.count), back_branch = end_loop(&items);
    mark_item_loop(back_branch, 1);
    if (is_parallel) mark_parallel(made, back_branch);
}

static void advance(const kernel *of, LLVMValueRef block, const LLVMValueRef counters[3], LLVMValueRef items) {
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = add(read_counter(counters[d]), items);
        LLVMValueRef carries = compare(next, LLVMIntEQ, load_item_range(of, block, d));
        set_counter(counters[d], choose(carries, int64(0), next));
        items = resize(carries, 64, false);
    }
}

static void fold_lanes(const lane_set *lanes, LLVMValueRef used, record total) {
    FOR_EACH (each, lanes->of->reductions) {
        if (each->is_large) continue;
        counted_loop levels = begin_loop(int64(0), int64(__builtin_ctz(LANES)), int64(1));
        LLVMValueRef step = shift_right(int64(LANES / 2), levels.index);
        counted_loop pairs = begin_loop(step, lesser(add(step, step), used), int64(1));
        combine_accumulators(each, lane_of(lanes, each, subtract(pairs.index, step)),
                             lane_of(lanes, each, pairs.index));
        forbid_unrolling(end_loop(&pairs));
        forbid_unrolling(end_loop(&levels));
        combine_accumulators(each, place_in(lanes->of, total, each), lane_of(lanes, each, int64(0)));
    }
}

static lane_set clear_lanes(const kernel *of, LLVMValueRef used, record running) {
    lane_set lanes = {of, NEW_ARRAY(LLVMValueRef, of->reductions.count)};
    clear_record(of, running, LARGE_ONES, FOR_TOTAL);
    FOR_EACH (each, of->reductions) {
        LLVMValueRef *array = &lanes.arrays[each - of->reductions.items];
        *array = each->is_large ? running.arrays : add_slot((uint64_t)LANES * reduction_bytes(each), 64);
        if (each->is_large) continue;
        counted_loop all = begin_loop(int64(0), used, int64(1));
        clear_accumulator(each, lane_of(&lanes, each, all.index), FOR_TOTAL);
        forbid_unrolling(end_loop(&all));
    }
    return lanes;
}

// The same for every way of building, since it decides what is combined with what.
static uint32_t least_chunk(const item_analysis *analysis) {
    uint32_t items = 1;
    while (!analysis->has_loops_or_calls && items * analysis->cost < CHUNK_COST) items *= 2;
    return items;
}

void run_cpu_chunk(kernel *of, LLVMValueRef block, LLVMValueRef chunk, record total) {
    LLVMBasicBlockRef resume = LLVMGetInsertBlock(ir.builder);
    LLVMValueRef waiting = LLVMBuildUnreachable(ir.builder); // passes run meanwhile, and need whole functions
    kernel stepper = *of;
    stepper.item = build_step(of);
    const item_analysis *analysis = analyze_item(&stepper);
    bool is_parallel = !has_large_arrays(of) && !analysis->has_other_effects && !order_may_be_lost(analysis);
    of->pack_items = 1;
    of->least_chunk = least_chunk(analysis);
    LLVMInstructionEraseFromParent(waiting);
    move_to(resume);

    LLVMValueRef size = LOAD_PLAN(ir.i64, of, block, chunk), begin = multiply(chunk, size), place[3], counters[3];
    LLVMValueRef count = lesser(size, subtract(LOAD_PLAN(ir.i64, of, block, count), begin));
    LLVMValueRef width = load_item_range(of, block, 0), used = lesser(count, int64(LANES));
    LLVMBasicBlockRef after = begin_if(compare(count, LLVMIntNE, int64(0)));
    record running = add_record(of);
    lane_set lanes = clear_lanes(of, used, running);
    locate_pack(of, block, begin, width, place);
    for (unsigned d = 0; d < 3; d++) counters[d] = add_counter(place[d]);

    counted_loop rounds = begin_loop(int64(0), count, int64(LANES));
    LLVMValueRef in_round = lesser(subtract(count, rounds.index), int64(LANES)), lane = add_counter(int64(0));
    LLVMBasicBlockRef row = new_block("row"), round_done = new_block("");
    LLVMBuildBr(ir.builder, row);
    move_to(row);
    for (unsigned d = 0; d < 3; d++) place[d] = read_counter(counters[d]);
    LLVMValueRef first = read_counter(lane), in_row = lesser(subtract(in_round, first), subtract(width, place[0]));
    run_lanes(&lanes, stepper.item, is_parallel, block, place, first, in_row, running);
    advance(of, block, counters, in_row);
    set_counter(lane, add(first, in_row));
    LLVMBuildCondBr(ir.builder, compare(read_counter(lane), LLVMIntULT, in_round), row, round_done);

    // A large array is emptied after each round, so that no float takes a long run of additions.
    move_to(round_done);
    combine_records(of, total, running, LARGE_ONES);
    clear_record(of, running, LARGE_ONES, FOR_TOTAL);
    end_loop(&rounds);
    fold_lanes(&lanes, used, total);
    end_if(after);
}
