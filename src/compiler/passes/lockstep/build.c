#include "compiler/ir/build.h"
#include "compiler/passes/item_copies.h"
#include "compiler/passes/lockstep/pack.h"

typedef struct {
    const lockstep_plan *plan;
    LLVMValueRef block, y, z;
} row;

static LLVMValueRef base_at(const row *of, const stream *along, LLVMValueRef x) {
    value_map values = item_values(of->plan->analysis->of, of->block, x, of->y, of->z);
    return evaluate(&values, along->base);
}

// Where the stream's aligned element lies for item x, if its stride holds. An index that may wrap is most likely to
// be sound in the middle of the row.
static LLVMValueRef expected_address(const row *of, const stream *along, LLVMValueRef x) {
    LLVMValueRef anchor =
        along->of_base.may_wrap
            ? LLVMBuildLShr(ir.builder, load_item_range(of->plan->analysis->of, of->block, 0), int64(1), "")
            : int64(0);
    LLVMValueRef distance = multiply(subtract(x, anchor), int64(along->of_base.stride));
    return offset_pointer(base_at(of, along, anchor), add(distance, int64(along->aligned_offset)));
}

static LLVMValueRef misalignment(LLVMValueRef address, unsigned alignment) {
    return both(LLVMBuildPtrToInt(ir.builder, address, ir.i64, ""), int64(alignment - 1));
}

// The stream with the smallest stride needs the most items to come round, so it sets the lead.
static const stream *leading_stream(const lockstep_plan *plan, packing how) {
    const stream *leading = NULL;
    FOR_EACH (each, plan->streams) {
        int64_t stride = each->of_base.stride;
        if (!(stride & (stride - 1)) && pack_alignment(each, how) > stride &&
            (!leading || stride < leading->of_base.stride))
            leading = each;
    }
    return leading;
}

static bool stores_parts(const lockstep_plan *plan) { return LLVMCountParams(plan->analysis->of->item) > ITEM_PARTS; }

static LLVMValueRef begin_inlined(const lockstep_plan *plan, const char *name, LLVMTypeRef result,
                                  unsigned index_count) {
    LLVMTypeRef parameters[] = {ir.pointer, ir.i64, ir.i64, ir.i64, ir.i64, NULL};
    unsigned count = 1 + index_count;
    if (result == ir.i1 && stores_parts(plan)) parameters[count++] = ir.pointer;
    LLVMValueRef function =
        begin_function(LLVMGetGlobalParent(plan->analysis->of->item), name, result, parameters, count);
    force_inline(function);
    return function;
}

LLVMValueRef build_lead_finder(const lockstep_plan *plan, packing how) {
    LLVMValueRef function = begin_inlined(plan, "hd.lead", ir.i64, 2);
    row of = {plan, LLVMGetParam(function, 0), LLVMGetParam(function, 1), LLVMGetParam(function, 2)};
    LLVMValueRef lead = int64(0);
    const stream *leading = leading_stream(plan, how);
    if (leading) {
        unsigned alignment = pack_alignment(leading, how);
        LLVMValueRef past = misalignment(expected_address(&of, leading, int64(0)), alignment);
        LLVMValueRef gap = both(subtract(int64(0), past), int64(alignment - 1));
        lead = LLVMBuildUDiv(ir.builder, gap, int64(leading->of_base.stride), "");
    }
    LLVMValueRef faults = int64(0);
    FOR_EACH (each, plan->streams)
        faults = LLVMBuildOr(ir.builder, faults,
                             misalignment(expected_address(&of, each, lead), pack_alignment(each, how)), "");
    LLVMBuildRet(ir.builder, choose(compare(faults, LLVMIntEQ, int64(0)), lead, int64(-1)));
    return function;
}

static value_map lane_values(const kernel *of, LLVMValueRef function, LLVMValueRef distance) {
    return item_values(of, LLVMGetParam(function, ITEM_BLOCK), add_indices(LLVMGetParam(function, ITEM_X), distance),
                       LLVMGetParam(function, ITEM_Y), LLVMGetParam(function, ITEM_Z));
}

static pack begin_pack(const lockstep_plan *plan, packing how, LLVMValueRef function, LLVMValueRef step) {
    const kernel *of = plan->analysis->of;
    value_map *lanes = NEW_ARRAY(value_map, how.lanes);
    for (unsigned lane = 0; lane < how.lanes; lane++) {
        lanes[lane] = lane_values(of, function, multiply(int64(lane), step));
        if (stores_parts(plan))
            map_put(&lanes[lane], LLVMGetParam(of->item, ITEM_PARTS),
                    offset_pointer(LLVMGetLastParam(function), int64((int64_t)lane * of->small_bytes)));
    }
    return (pack){plan, how, {.count = how.lanes, .lanes = lanes}, .give_up = new_block("give_up")};
}

static void finish_pack(pack *of) {
    copy_stages(of);
    move_to(of->give_up);
    LLVMBuildRet(ir.builder, LLVMConstInt(ir.i1, 0, false));
}

// Gives up unless those accesses that seem to be at adjacent elements really are.
static void confirm_strides(const pack *of, LLVMValueRef function) {
    item_analysis *analysis = of->plan->analysis;
    value_list tested = {0};
    FOR_EACH (access, analysis->accesses)
        if (is_contiguous(access)) can_confirm_stride(analysis, access->base, &tested);
    FOR_EACH (each, tested) {
        LLVMValueRef first = NULL, holds = LLVMConstInt(ir.i1, 1, false);
        for (unsigned lane = 0; lane < of->how.lanes; lane++) {
            value_map values = lane_values(analysis->of, function, int64(lane));
            LLVMValueRef own = reinterpret(evaluate(&values, *each), ir.i64);
            first = first ? first : own;
            holds = both(
                holds, compare(subtract(own, first), LLVMIntEQ, int64(lane * progression_of(analysis, *each).stride)));
        }
        continue_if(holds, of->give_up);
    }
}

// LLVM's vectorisers join no loops, so in those everything must be a vector from the start.
static void take_all_as_vectors(pack *of, LLVMValueRef function) {
    confirm_strides(of, function);
    of->values.takes_integers = true;
    LLVMValueRef *distances = NEW_ARRAY(LLVMValueRef, of->how.lanes);
    for (unsigned lane = 0; lane < of->how.lanes; lane++) distances[lane] = int64(lane);
    map_put(&of->values.vectors, LLVMGetParam(of->plan->analysis->of->item, ITEM_X),
            add(vector_of(&of->values, LLVMGetParam(function, ITEM_X)), LLVMConstVector(distances, of->how.lanes)));
}

// Whether every lane's address really is where the stride says.
static LLVMValueRef keeps_stride(const row *of, const stream *along, LLVMValueRef x, LLVMValueRef start,
                                 unsigned lanes) {
    LLVMValueRef holds = LLVMConstInt(ir.i1, 1, false);
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef expected = offset_pointer(start, int64(lane * along->of_base.stride - along->aligned_offset));
        holds = both(holds, compare(base_at(of, along, add(x, int64(lane))), LLVMIntEQ, expected));
    }
    return holds;
}

LLVMValueRef build_packed(const lockstep_plan *plan, packing how) {
    LLVMValueRef function = begin_inlined(plan, "hd.packed", ir.i1, 3), x = LLVMGetParam(function, ITEM_X);
    row of = {plan, LLVMGetParam(function, ITEM_BLOCK), LLVMGetParam(function, ITEM_Y), LLVMGetParam(function, ITEM_Z)};
    pack state = begin_pack(plan, how, function, int64(1));
    state.stream_starts = NEW_ARRAY(LLVMValueRef, plan->streams.count);
    for (size_t i = 0; i < plan->streams.count; i++) {
        const stream *along = &plan->streams.items[i];
        state.stream_starts[i] = expected_address(&of, along, x);
        if (along->of_base.may_wrap)
            continue_if(keeps_stride(&of, along, x, state.stream_starts[i], how.lanes), state.give_up);
    }
    if (how.computes_in_vectors && plan->has_loops) take_all_as_vectors(&state, function);
    finish_pack(&state);
    return function;
}

LLVMValueRef build_spread(const lockstep_plan *plan, unsigned lanes) {
    LLVMValueRef function = begin_inlined(plan, "hd.spread", ir.i1, 4);
    pack state = begin_pack(plan, (packing){.lanes = lanes}, function, LLVMGetParam(function, ITEM_PARAMETERS));
    finish_pack(&state);
    return function;
}
