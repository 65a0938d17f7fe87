#include "compiler/ir/build.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/passes/item_copies.h"
#include "compiler/passes/lockstep.h"
#include "compiler/passes/widen.h"

#include <llvm-c/DebugInfo.h>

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

static unsigned pack_alignment(const stream *along, packing how) {
    return along->has_store || how.aligns_loads ? alignment_at(how.alignment, along->of_base.stride * how.lanes) : 1;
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

typedef struct {
    const lockstep_plan *plan;
    packing how;
    value_map *lanes;
    LLVMValueRef *stream_starts; // lane 0's aligned addresses; NULL unless packed
    LLVMBasicBlockRef give_up;
} lockstep;

static lockstep begin_lockstep(const lockstep_plan *plan, packing how, LLVMValueRef function, LLVMValueRef step) {
    lockstep state = {
        .plan = plan, .how = how, .lanes = NEW_ARRAY(value_map, how.lanes), .give_up = new_block("give_up")};
    for (unsigned lane = 0; lane < how.lanes; lane++)
        state.lanes[lane] = item_values(plan->analysis->of, LLVMGetParam(function, ITEM_BLOCK),
                                        add_indices(LLVMGetParam(function, ITEM_X), multiply(int64(lane), step)),
                                        LLVMGetParam(function, ITEM_Y), LLVMGetParam(function, ITEM_Z));
    const kernel *of = plan->analysis->of;
    for (unsigned lane = 0; stores_parts(plan) && lane < how.lanes; lane++)
        map_put(&state.lanes[lane], LLVMGetParam(of->item, ITEM_PARTS),
                offset_pointer(LLVMGetLastParam(function), int64((int64_t)lane * of->small_bytes)));
    return state;
}

static void copy_guard(const lockstep *state, LLVMValueRef branch) {
    bool passes_if = !LLVMIsAReturnInst(LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0)));
    if (usual_successor(branch)) passes_if = usual_successor(branch) == LLVMGetSuccessor(branch, 0);
    LLVMValueRef all_pass = LLVMConstInt(ir.i1, 1, false);
    for (unsigned lane = 0; lane < state->how.lanes; lane++) {
        LLVMValueRef condition = copy_of(&state->lanes[lane], LLVMGetCondition(branch));
        all_pass = both(all_pass, passes_if ? condition : LLVMBuildNot(ir.builder, condition, ""));
    }
    continue_if(all_pass, state->give_up);
}

static bool can_be_vector_element(LLVMTypeRef type, uint64_t bytes) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type) == 8 * bytes && !(bytes & (bytes - 1)) && bytes <= 8;
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMHalfTypeKind ||
           kind == LLVMPointerTypeKind;
}

static void store_as_vector(const lockstep *state, LLVMValueRef store, LLVMValueRef address, unsigned alignment) {
    LLVMValueRef value = LLVMGetOperand(store, 0),
                 vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), state->how.lanes));
    for (unsigned lane = 0; lane < state->how.lanes; lane++)
        vector = LLVMBuildInsertElement(ir.builder, vector, copy_of(&state->lanes[lane], value), int64(lane), "");
    LLVMValueRef packed = LLVMBuildStore(ir.builder, vector, address);
    LLVMSetAlignment(packed, alignment);
    LLVMInstructionSetDebugLoc(packed, LLVMInstructionGetDebugLoc(store));
    if (state->how.bypasses_cache)
        set_metadata(packed, "nontemporal",
                     LLVMMDNodeInContext2(ir.context, (LLVMMetadataRef[]){LLVMValueAsMetadata(int32(1))}, 1));
}

// Each lane's address is spelled as a constant distance from the pack's start, with the alignment that follows.
// That is all that the code generator needs to merge them.
static void copy_stream_access(const lockstep *state, const memory_access *access, const stream *along) {
    LLVMValueRef start = state->stream_starts[along - state->plan->streams.items];
    unsigned alignment = pack_alignment(along, state->how);
    int64_t distance = access->offset - along->aligned_offset;
    if (access->is_store && is_contiguous(access) && !distance &&
        can_be_vector_element(LLVMTypeOf(LLVMGetOperand(access->instruction, 0)), access->bytes)) {
        store_as_vector(state, access->instruction, start, alignment);
        return;
    }
    for (unsigned lane = 0; lane < state->how.lanes; lane++, distance += along->of_base.stride) {
        LLVMValueRef address = offset_pointer(start, int64(distance));
        LLVMValueRef copy = copy_instruction(&state->lanes[lane], access->instruction);
        LLVMSetOperand(copy, access->is_store, address);
        if (alignment_at(alignment, distance) > LLVMGetAlignment(copy))
            LLVMSetAlignment(copy, alignment_at(alignment, distance));
    }
}

static const memory_access *access_made_by(const lockstep_plan *plan, LLVMValueRef instruction) {
    FOR_EACH (access, plan->analysis->accesses)
        if (access->instruction == instruction) return access;
    return NULL;
}

static void load_as_vector(const lockstep *state, pack_values *pack, const memory_access *load, const stream *along) {
    LLVMValueRef start = state->stream_starts[along - state->plan->streams.items];
    int64_t distance = load->offset - along->aligned_offset;
    LLVMValueRef vector = LLVMBuildLoad2(ir.builder, LLVMVectorType(LLVMTypeOf(load->instruction), pack->count),
                                         offset_pointer(start, int64(distance)), "");
    LLVMSetAlignment(vector, alignment_at(pack_alignment(along, state->how), distance));
    set_vector(pack, load->instruction, vector);
}

// What is the same in all lanes is left to be hoisted.
static bool take_as_vector(const lockstep *state, pack_values *pack, LLVMValueRef step) {
    progression change = progression_of(state->plan->analysis, step);
    if (change.is_linear && !change.stride) return false;
    const memory_access *access = access_made_by(state->plan, step);
    if (!access) return widen(pack, step);
    const stream *along = stream_of(state->plan, access);
    if (!along || !is_real(LLVMTypeOf(step)) || !is_contiguous(access)) return false;
    load_as_vector(state, pack, access, along);
    return true;
}

static void finish_lockstep(const lockstep *state) {
    pack_values pack = {.count = state->how.lanes, .lanes = state->lanes};
    FOR_EACH (step, state->plan->steps) {
        if (state->how.computes_in_vectors && LLVMTypeOf(*step) != ir.void_type && take_as_vector(state, &pack, *step))
            continue;
        const memory_access *access = state->stream_starts ? access_made_by(state->plan, *step) : NULL;
        const stream *along = access ? stream_of(state->plan, access) : NULL;
        if (along)
            copy_stream_access(state, access, along);
        else if (LLVMIsABranchInst(*step))
            copy_guard(state, *step);
        else
            for (unsigned lane = 0; lane < state->how.lanes; lane++) copy_instruction(&state->lanes[lane], *step);
    }
    LLVMBuildRet(ir.builder, LLVMConstInt(ir.i1, 1, false));
    move_to(state->give_up);
    LLVMBuildRet(ir.builder, LLVMConstInt(ir.i1, 0, false));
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
    lockstep state = begin_lockstep(plan, how, function, int64(1));
    state.stream_starts = NEW_ARRAY(LLVMValueRef, plan->streams.count);
    for (size_t i = 0; i < plan->streams.count; i++) {
        const stream *along = &plan->streams.items[i];
        state.stream_starts[i] = expected_address(&of, along, x);
        if (along->of_base.may_wrap)
            continue_if(keeps_stride(&of, along, x, state.stream_starts[i], how.lanes), state.give_up);
    }
    finish_lockstep(&state);
    return function;
}

LLVMValueRef build_spread(const lockstep_plan *plan, unsigned lanes) {
    LLVMValueRef function = begin_inlined(plan, "hd.spread", ir.i1, 4);
    lockstep state = begin_lockstep(plan, (packing){.lanes = lanes}, function, LLVMGetParam(function, ITEM_PARAMETERS));
    finish_lockstep(&state);
    return function;
}
