// A chunk on the CPU. Adjacent items go to adjacent lanes of an array of accumulators, so the loop over the items
// carries nothing from one to the next. It is vectorised like any other, and no width of vector changes a bit.
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/debugging.h"
#include "compiler/targets/cpu/cache_line.h"
#include "compiler/targets/cpu/vector_report.h"
#include "compiler/targets/reductions/reductions.h"

#include <llvm-c/DebugInfo.h>

enum {
    LANES = 256,
    CHUNK_COST = 32768, // in instructions, which outweigh handing a chunk to another thread

    // A store for each item would keep the processor from loading far ahead. So where a row is long enough, a step
    // takes several items, DEEP_LANES apart, for one visit to its lane.
    DEEP_LANES = 16,
    MOST_DEPTH = 8,
    MOST_DEEP_COST = 256,

    // A core reads memory fastest in several places at once. So a step over few arrays takes its items from several
    // stretches of the row. Short ones would upset the prefetcher.
    READ_STREAMS = 4,
    LEAST_STRETCH = 4096,
};

// Each field of the small accumulators has its own array, so that vectors need no shuffling.
typedef struct {
    const kernel *of;
    record_fields fields;
    LLVMValueRef memory;
} lane_set;

static LLVMValueRef field_in_lane(const lane_set *lanes, const record_field *field, LLVMValueRef lane) {
    return offset_pointer(offset_pointer(lanes->memory, int64((int64_t)field->offset * LANES)),
                          multiply(lane, int64(field->bytes)));
}

static record load_lane(const lane_set *lanes, LLVMValueRef lane) {
    record into = {.small = add_slot(lanes->of->small_bytes, lanes->of->record_alignment)};
    FOR_EACH (each, lanes->fields)
        store_at(load_at(each->type, field_in_lane(lanes, each, lane), 0, each->bytes), into.small, each->offset,
                 lanes->of->record_alignment);
    return into;
}

static void store_lane(const lane_set *lanes, LLVMValueRef lane, record from) {
    FOR_EACH (each, lanes->fields)
        store_at(load_at(each->type, from.small, each->offset, lanes->of->record_alignment),
                 field_in_lane(lanes, each, lane), 0, each->bytes);
}

static void combine_into_lane(const lane_set *lanes, LLVMValueRef lane, record from) {
    record sum = load_lane(lanes, lane);
    combine_records(lanes->of, sum, from, SMALL_ONES);
    store_lane(lanes, lane, sum);
}

typedef struct {
    unsigned depth, stretches;
    bool is_narrow; // it is only for rows whose indices fit an int
} step_shape;

typedef struct {
    LLVMValueRef function; // takes an item's first four arguments, and those below
    step_shape shape;
    const item_analysis *analysis;
    unsigned cost; // 0 if it is unknown
    bool is_parallel, takes_lanes_at_once;
} item_step;
enum { STEP_ARRAYS = ITEM_PARAMETERS, STEP_LANES, STEP_LANE, STEP_STRETCH, STEP_PARAMETERS };

// Where DEEP_LANES elements fill several cache lines, a deep step in narrower vectors would visit the lines out of
// order, and lose the prefetcher. But there are registers for only one field of so many lanes.
static bool takes_lanes_at_once(const lane_set *lanes, const item_analysis *analysis) {
    bool spans_lines = false;
    FOR_EACH (each, analysis->accesses) {
        if (!each->of_base.is_linear || (each->of_base.stride && !is_contiguous(each))) return false;
        spans_lines |= each->of_base.stride * DEEP_LANES > CACHE_LINE;
    }
    return spans_lines && lanes->fields.count == 1;
}

// LLVM will not test whether an `int` index wraps in a loop as short as a deep step's. In this item it sees that none
// does.
static LLVMValueRef build_narrow_item(LLVMValueRef item) {
    LLVMModuleRef module = LLVMGetGlobalParent(item);
    LLVMValueRef narrow = begin_function(module, "hd.narrow", ir.void_type,
                                         TYPES(ir.pointer, ir.i64, ir.i64, ir.i64, ir.pointer, ir.pointer));
    add_range_attribute(narrow, 1 + ITEM_X, 0, INT32_MAX);
    LLVMValueRef arguments[REDUCING_ITEM_PARAMETERS];
    LLVMGetParams(narrow, arguments);
    call(item, arguments, COUNT_OF(arguments));
    LLVMBuildRetVoid(ir.builder);
    run_passes(module, "always-inline", NULL);
    run_function_passes(narrow, "instcombine<no-verify-fixpoint>");
    force_inline(narrow);
    return narrow;
}

static item_step build_step(lane_set lanes, step_shape shape) {
    kernel *stepper = NEW_ARRAY(kernel, 1);
    *stepper = *lanes.of;
    if (shape.is_narrow) stepper->item = build_narrow_item(stepper->item);
    LLVMModuleRef module = LLVMGetGlobalParent(stepper->item);
    LLVMTypeRef types[] = {ir.pointer, ir.i64, ir.i64, ir.i64, ir.pointer, ir.pointer, ir.i64, ir.i64};
    LLVMValueRef step = begin_function(module, "hd.step", ir.void_type, types, STEP_PARAMETERS);
    LLVMValueRef arguments[STEP_PARAMETERS];
    LLVMGetParams(step, arguments);
    lanes.memory = arguments[STEP_LANES];
    record part = {add_slot(stepper->small_bytes, stepper->record_alignment), arguments[STEP_ARRAYS]};
    clear_record(lanes.of, part, SMALL_ONES, FOR_ITEM);
    for (unsigned i = 0, share = shape.depth / shape.stretches; i < shape.depth; i++) {
        LLVMValueRef first =
            add_indices(LLVMGetParam(step, ITEM_X), multiply(arguments[STEP_STRETCH], int64(i / share)));
        arguments[ITEM_X] = add_indices(first, int64((int64_t)(i % share) * DEEP_LANES));
        run_item(stepper, arguments, part);
    }
    combine_into_lane(&lanes, arguments[STEP_LANE], part);
    LLVMBuildRetVoid(ir.builder);

    locate_combining_calls(lanes.of, step, LLVMGetSubprogram(lanes.of->item));
    run_passes(module, "always-inline", NULL);
    if (!runs_serially()) run_function_passes(step, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,sroa");
    stepper->item = step;
    const item_analysis *analysis = analyze_item(stepper);
    return (item_step){step,
                       shape,
                       analysis,
                       analysis->has_loops_or_calls ? 0 : analysis->cost,
                       !has_large_arrays(lanes.of) && !analysis->has_other_effects && !order_may_be_lost(analysis),
                       takes_lanes_at_once(&lanes, analysis)};
}

static step_shape choose_deep_shape(item_step single) {
    step_shape shape = {single.is_parallel && single.cost && !runs_serially() ? MOST_DEPTH : 1, .stretches = 1};
    while (shape.depth > 1 && shape.depth * single.cost > MOST_DEEP_COST) shape.depth /= 2;
    unsigned streams = 0;
    FOR_EACH (each, single.analysis->accesses) {
        streams += each->of_base.is_linear ? each->of_base.stride != 0 : READ_STREAMS;
        shape.is_narrow |= each->of_base.may_wrap;
    }
    while (streams && shape.stretches < shape.depth && 2 * shape.stretches * streams <= READ_STREAMS)
        shape.stretches *= 2;
    return shape;
}

static uint32_t least_chunk(item_step single) {
    uint32_t items = 1;
    while (single.cost && items * single.cost < CHUNK_COST) items *= 2;
    return items;
}

typedef struct {
    lane_set lanes;
    LLVMValueRef block;
    record running;                    // of the large arrays
    LLVMValueRef place[3], lane, left; // counters
} chunk_walk;

static void run_steps(const chunk_walk *walk, item_step step, LLVMValueRef x, LLVMValueRef lane, LLVMValueRef count,
                      LLVMValueRef stretch) {
    LLVMValueRef y = read_counter(walk->place[1]), z = read_counter(walk->place[2]);
    force_inline(step.function);
    counted_loop steps = begin_loop(int64(0), count, int64(1));
    LLVMValueRef made = call(step.function, VALUES(walk->block, add_indices(x, steps.index), y, z, walk->running.arrays,
                                                   walk->lanes.memory, add_indices(lane, steps.index), stretch));
    LLVMValueRef back_branch = end_loop(&steps);
    mark_item_loop(back_branch, 1);
    if (step.shape.depth > 1)
        mark_parallel_and_rolled(made, back_branch, step.takes_lanes_at_once ? DEEP_LANES : 0);
    else if (step.is_parallel)
        mark_parallel(made, back_branch);
}

static void advance(const chunk_walk *walk, LLVMValueRef items, LLVMValueRef next_lane) {
    set_counter(walk->lane, next_lane);
    set_counter(walk->left, subtract(read_counter(walk->left), items));
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = add(read_counter(walk->place[d]), items);
        LLVMValueRef carries = compare(next, LLVMIntEQ, load_item_range(walk->lanes.of, walk->block, d));
        set_counter(walk->place[d], choose(carries, int64(0), next));
        items = resize(carries, 64, false);
    }
}

// Takes `count` steps, and goes round the lanes as often as that needs. Where the stretches would be short, each visit
// to DEEP_LANES lanes has its own, side by side.
static void run_deep_steps(const chunk_walk *walk, item_step deep, LLVMValueRef count) {
    LLVMValueRef x = read_counter(walk->place[0]), first = both(read_counter(walk->lane), int64(-DEEP_LANES));
    LLVMValueRef share = int64(deep.shape.depth / deep.shape.stretches), depth = int64(deep.shape.depth);
    LLVMValueRef is_long = compare(multiply(count, share), LLVMIntUGE, int64(LEAST_STRETCH));
    LLVMValueRef stretch = multiply(choose(is_long, count, int64(DEEP_LANES)), share);
    LLVMValueRef pace = choose(is_long, share, depth);
    counted_loop lanes = begin_loop(int64(0), count, int64(DEEP_LANES));
    run_steps(walk, deep, add_indices(x, multiply(lanes.index, pace)), both(add(first, lanes.index), int64(LANES - 1)),
              int64(DEEP_LANES), stretch);
    forbid_unrolling(end_loop(&lanes));
    advance(walk, multiply(count, depth), both(add(first, count), int64(LANES - 1)));
}

// Until the row or the chunk ends; or for single steps, the lanes.
static void run_span(const chunk_walk *walk, item_step single, item_step deep) {
    LLVMValueRef x = read_counter(walk->place[0]), lane = read_counter(walk->lane);
    LLVMValueRef row = load_item_range(walk->lanes.of, walk->block, 0);
    LLVMValueRef in_row = lesser(read_counter(walk->left), subtract(row, x));
    LLVMBasicBlockRef done = new_block("");
    if (deep.shape.depth > 1) {
        LLVMValueRef count = both(LLVMBuildUDiv(ir.builder, in_row, int64(deep.shape.depth), ""), int64(-DEEP_LANES));
        if (deep.shape.is_narrow) count = choose(compare(row, LLVMIntULE, int64(INT32_MAX)), count, int64(0));
        LLVMBasicBlockRef is_short = begin_if(compare(count, LLVMIntNE, int64(0)));
        run_deep_steps(walk, deep, count);
        LLVMBuildBr(ir.builder, done);
        move_to(is_short);
    }
    LLVMValueRef count = lesser(in_row, subtract(int64(LANES), lane));
    run_steps(walk, single, x, lane, count, int64(0));
    advance(walk, count, add(lane, count));
    end_if(done);
}

static void clear_lanes(const lane_set *lanes, LLVMValueRef used) {
    record identity = add_record(lanes->of);
    clear_record(lanes->of, identity, SMALL_ONES, FOR_TOTAL);
    counted_loop all = begin_loop(int64(0), used, int64(1));
    store_lane(lanes, all.index, identity);
    forbid_unrolling(end_loop(&all));
}

static void fold_lanes(const lane_set *lanes, LLVMValueRef used, record total) {
    counted_loop levels = begin_loop(int64(0), int64(__builtin_ctz(LANES)), int64(1));
    LLVMValueRef step = shift_right(int64(LANES / 2), levels.index);
    counted_loop pairs = begin_loop(step, lesser(add(step, step), used), int64(1));
    combine_into_lane(lanes, subtract(pairs.index, step), load_lane(lanes, pairs.index));
    forbid_unrolling(end_loop(&pairs));
    forbid_unrolling(end_loop(&levels));
    combine_records(lanes->of, total, load_lane(lanes, int64(0)), SMALL_ONES);
}

void run_cpu_chunk(kernel *of, LLVMValueRef block, LLVMValueRef chunk, record total) {
    chunk_walk walk = {
        {of, small_fields(of), add_slot((uint64_t)LANES * of->small_bytes, 64)}, block, .running = add_record(of)};
    LLVMBasicBlockRef resume = LLVMGetInsertBlock(ir.builder);
    LLVMValueRef waiting = LLVMBuildUnreachable(ir.builder); // passes run meanwhile, and need whole functions
    item_step single = build_step(walk.lanes, (step_shape){.depth = 1, .stretches = 1});
    step_shape shape = choose_deep_shape(single);
    item_step deep = shape.depth > 1 ? build_step(walk.lanes, shape) : single;
    of->pack_items = 1;
    of->least_chunk = least_chunk(single);
    LLVMInstructionEraseFromParent(waiting);
    move_to(resume);

    LLVMValueRef size = LOAD_PLAN(ir.i64, of, block, chunk), begin = multiply(chunk, size), place[3];
    LLVMValueRef count = lesser(size, subtract(LOAD_PLAN(ir.i64, of, block, count), begin));
    LLVMValueRef used = lesser(count, int64(LANES));
    LLVMBasicBlockRef after = begin_if(compare(count, LLVMIntNE, int64(0)));
    clear_lanes(&walk.lanes, used);
    locate_pack(of, block, begin, load_item_range(of, block, 0), place);
    for (unsigned d = 0; d < 3; d++) walk.place[d] = add_counter(place[d]);
    walk.left = add_counter(count);

    // A large array is emptied after each round of the lanes, so that no float takes a long run of additions.
    LLVMBasicBlockRef round = new_block("round"), span = new_block("span"), round_done = new_block(""),
                      done = new_block("");
    end_if(round);
    clear_record(of, walk.running, LARGE_ONES, FOR_TOTAL);
    walk.lane = add_counter(int64(0));
    end_if(span);
    run_span(&walk, single, deep);
    LLVMValueRef has_more = compare(read_counter(walk.left), LLVMIntNE, int64(0));
    LLVMBuildCondBr(ir.builder, both(has_more, compare(read_counter(walk.lane), LLVMIntULT, int64(LANES))), span,
                    round_done);
    move_to(round_done);
    combine_records(of, total, walk.running, LARGE_ONES);
    LLVMBuildCondBr(ir.builder, has_more, round, done);

    move_to(done);
    fold_lanes(&walk.lanes, used, total);
    end_if(after);
}
