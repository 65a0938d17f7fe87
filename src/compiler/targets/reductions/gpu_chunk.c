// A chunk on a GPU. A row is cut into packs of adjacent items, from its start, and the threads take the packs in turn.
// A pack's items are combined from first to last on each of three paths: with vector accesses, in lockstep without
// them, or one by one. So alignment changes the speed alone.
#include "compiler/ir/build.h"
#include "compiler/targets/gpu/lanes.h"
#include "compiler/targets/reductions/reductions.h"

// A thread takes several packs in a round, so that their loads are in flight together.
enum { ROUND_PACKS = 4, MOST_ROUND_COST = 512, MOST_PACK_BYTES = 128 };

// With heavy items, so many groups take turns at the rounds of their joint stretch. Those that run together are then
// near each other, and find their neighbours' data in the cache.
enum { GROUPS_IN_STRETCH = 256 };

typedef struct {
    const kernel *of;
    const team *threads;
    unsigned lanes, round_packs;
    LLVMValueRef find_lead, packed, spread; // NULL with one lane
    LLVMValueRef parts;                     // a record for each lane
    LLVMValueRef width, row_packs, end;
    record total;
} chunk_walk;

static void choose_packs(chunk_walk *walk) {
    const kernel *of = walk->of;
    const lockstep_plan *plan = has_large_arrays(of) ? NULL : plan_lockstep(of);
    bool merges_accesses = plan && can_pack(plan) && walk->threads->subgroup_size > 1;
    walk->lanes = merges_accesses ? choose_lanes(plan) : 1;
    while (walk->lanes * of->small_bytes > MOST_PACK_BYTES) walk->lanes /= 2;
    if (!walk->lanes) walk->lanes = 1;
    walk->round_packs = plan ? ROUND_PACKS : 1;
    while (plan && walk->round_packs > 1 && walk->round_packs * walk->lanes * plan->analysis->cost > MOST_ROUND_COST)
        walk->round_packs /= 2;
    if (walk->lanes == 1) return;

    LLVMBasicBlockRef resume = LLVMGetInsertBlock(ir.builder);
    packing how = {walk->lanes, GPU_VECTOR_BYTES, .aligns_loads = true};
    walk->find_lead = build_lead_finder(plan, how);
    walk->packed = build_packed(plan, how);
    walk->spread = build_spread(plan, walk->lanes);
    move_to(resume);
    walk->parts = add_slot((uint64_t)walk->lanes * of->small_bytes, of->record_alignment);
}

static record start_pack(const chunk_walk *walk) {
    record pack = add_record(walk->of);
    clear_record(walk->of, pack, SMALL_ONES, FOR_ITEM);
    return pack;
}

static void take_lanes(const chunk_walk *walk) {
    record pack = start_pack(walk);
    for (unsigned lane = 0; lane < walk->lanes; lane++) {
        record part = {.small = offset_pointer(walk->parts, int64((int64_t)lane * walk->of->small_bytes))};
        combine_records(walk->of, pack, part, SMALL_ONES);
    }
    combine_records(walk->of, walk->total, pack, SMALL_ONES);
}

static void run_pack(const chunk_walk *walk, LLVMValueRef number) {
    LLVMValueRef block = walk->threads->block, place[3];
    locate_pack(walk->of, block, number, walk->row_packs, place);
    LLVMValueRef x = multiply(place[0], int64(walk->lanes)), end = add(x, int64(walk->lanes));
    if (walk->lanes == 1) {
        run_item(walk->of, (LLVMValueRef[]){block, x, place[1], place[2]}, walk->total);
        return;
    }
    LLVMBasicBlockRef one_by_one = new_block("one_by_one"), done = new_block("");
    continue_if(compare(end, LLVMIntULE, walk->width), one_by_one);
    continue_if(call(walk->spread, VALUES(block, x, place[1], place[2], int64(1), walk->parts)), one_by_one);
    take_lanes(walk);
    LLVMBuildBr(ir.builder, done);

    move_to(one_by_one);
    record pack = start_pack(walk);
    counted_loop items = begin_loop(x, lesser(end, walk->width), int64(1));
    run_item(walk->of, (LLVMValueRef[]){block, items.index, place[1], place[2]}, pack);
    forbid_unrolling(end_loop(&items));
    combine_records(walk->of, walk->total, pack, SMALL_ONES);
    end_if(done);
}

// For a round of whole, aligned packs in one row. It counts those that it has run, and leaves the rest to `slowly`.
static void run_round_quickly(const chunk_walk *walk, LLVMValueRef number, LLVMValueRef taken,
                              LLVMBasicBlockRef slowly) {
    LLVMValueRef block = walk->threads->block, place[3];
    LLVMValueRef reach = multiply(walk->threads->count, int64(walk->round_packs - 1));
    locate_pack(walk->of, block, number, walk->row_packs, place);
    LLVMValueRef whole_packs = LLVMBuildUDiv(ir.builder, walk->width, int64(walk->lanes), "");
    LLVMValueRef fits = both(compare(add(number, reach), LLVMIntULT, walk->end),
                             compare(add(place[0], reach), LLVMIntULT, whole_packs));
    if (walk->find_lead)
        fits = both(fits, compare(call(walk->find_lead, VALUES(block, place[1], place[2])), LLVMIntEQ, int64(0)));
    continue_if(fits, slowly);
    for (unsigned i = 0; i < walk->round_packs; i++) {
        LLVMValueRef x = add_indices(multiply(place[0], int64(walk->lanes)),
                                     multiply(walk->threads->count, int64((int64_t)i * walk->lanes)));
        if (walk->packed) {
            continue_if(call(walk->packed, VALUES(block, x, place[1], place[2], walk->parts)), slowly);
            take_lanes(walk);
        } else {
            run_item(walk->of, (LLVMValueRef[]){block, x, place[1], place[2]}, walk->total);
        }
        set_counter(taken, int64(i + 1));
    }
}

void run_gpu_chunk(kernel *of, const team *threads, LLVMValueRef chunk, record total) {
    chunk_walk walk = {of, threads, .total = total};
    choose_packs(&walk);
    of->pack_items = walk.lanes;
    of->least_chunk = walk.round_packs;

    LLVMValueRef most_groups = int64(threads->subgroup_size > 1 && walk.round_packs == 1 ? GROUPS_IN_STRETCH : 1);
    LLVMValueRef place = LLVMBuildURem(ir.builder, chunk, most_groups, ""), eldest = subtract(chunk, place);
    LLVMValueRef groups = lesser(most_groups, subtract(load_range_size(threads->block, 0), eldest));
    LLVMValueRef size = LOAD_PLAN(ir.i64, of, threads->block, chunk), begin = multiply(eldest, size);
    walk.end = lesser(add(begin, multiply(groups, size)), LOAD_PLAN(ir.i64, of, threads->block, count));
    walk.width = load_item_range(of, threads->block, 0);
    walk.row_packs = LLVMBuildUDiv(ir.builder, add(walk.width, int64(walk.lanes - 1)), int64(walk.lanes), "");
    LLVMValueRef stride = multiply(threads->count, int64(walk.round_packs));

    counted_loop rounds =
        begin_loop(add(add(begin, multiply(place, stride)), threads->index), walk.end, multiply(groups, stride));
    if (walk.lanes * walk.round_packs == 1) {
        run_pack(&walk, rounds.index);
    } else {
        LLVMValueRef taken = add_counter(int64(0));
        LLVMBasicBlockRef slowly = new_block("slowly");
        run_round_quickly(&walk, rounds.index, taken, slowly);
        LLVMBuildBr(ir.builder, rounds.next);
        move_to(slowly);
        counted_loop rest = begin_loop(add(rounds.index, multiply(read_counter(taken), threads->count)),
                                       lesser(add(rounds.index, stride), walk.end), threads->count);
        run_pack(&walk, rest.index);
        forbid_unrolling(end_loop(&rest));
    }
    forbid_unrolling(end_loop(&rounds));
}
