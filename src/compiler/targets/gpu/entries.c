#include "compiler/targets/gpu/entries.h"

#include "compiler/ir/build.h"
#include "compiler/passes/lockstep.h"

enum {
    GLOBAL_SPACE = 1, // on every GPU target of LLVM
    VECTOR_BYTES = 16,
    MOST_LOCKSTEP_COST = 384, // more would cost registers, and so threads in flight
};

typedef struct {
    LLVMValueRef block, width, y, z;
    LLVMValueRef group_start; // in items
    LLVMValueRef thread, group_width;
    LLVMBasicBlockRef done;
} thread_place;

static LLVMValueRef group_start(const gpu_dialect *dialect, LLVMValueRef block, unsigned dimension, unsigned lanes) {
    LLVMValueRef origin =
        load_at(ir.i64, block, offsetof(hd_launch_block, origin) + dimension * sizeof(uint64_t), HD_BLOCK_ALIGNMENT);
    LLVMValueRef group = dialect->read_index(GROUP_IN_GRID, dimension);
    return add_indices(origin, multiply(multiply(group, dialect->read_index(GROUP_SIZE, dimension)), int64(lanes)));
}

// Goes on only in threads whose row is in the range.
static thread_place begin_entry(const kernel *of, hd_entry_kind kind, unsigned lanes, const gpu_dialect *dialect) {
    LLVMValueRef entry =
        begin_function(LLVMGetGlobalParent(of->item), entry_name(of, kind), ir.void_type, TYPES(ir.pointer));
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    set_string_attribute(entry, "no-builtins", "");
    mark_block_parameter(entry, of);
    dialect->mark_entry(entry, of);

    thread_place place = {.block = LLVMGetParam(entry, 0), .done = new_block("done")};
    place.width = load_range_size(place.block, 0);
    place.group_start = group_start(dialect, place.block, 0, lanes);
    place.thread = dialect->read_index(THREAD_IN_GROUP, 0);
    place.group_width = dialect->read_index(GROUP_SIZE, 0);
    LLVMValueRef *outer[] = {&place.y, &place.z};
    for (unsigned d = 1; d < 3; d++) {
        LLVMValueRef start = group_start(dialect, place.block, d, 1);
        *outer[d - 1] = add_indices(start, dialect->read_index(THREAD_IN_GROUP, d));
        continue_if(compare(*outer[d - 1], LLVMIntULT, load_range_size(place.block, d)), place.done);
    }
    return place;
}

static void end_entry(const thread_place *place) {
    LLVMBuildBr(ir.builder, place->done);
    move_to(place->done);
    LLVMBuildRetVoid(ir.builder);
}

static void build_plain_entry(const kernel *of, const gpu_dialect *dialect) {
    thread_place place = begin_entry(of, HD_ENTRY_PLAIN, 1, dialect);
    LLVMValueRef x = add_indices(place.group_start, place.thread);
    continue_if(compare(x, LLVMIntULT, place.width), place.done);
    call(of->item, VALUES(place.block, x, place.y, place.z));
    end_entry(&place);
}

// Each thread's access to the widest stream fills one vector, so that a warp's accesses stay dense.
static unsigned choose_lanes(const lockstep_plan *plan) {
    if (!plan) return 0;
    int64_t widest = 0;
    FOR_EACH (access, plan->analysis->accesses) {
        int64_t stride = access->of_base.stride < 0 ? -access->of_base.stride : access->of_base.stride;
        if (stride > widest) widest = stride;
    }
    if (!widest) return 0;
    unsigned lanes = VECTOR_BYTES;
    while (lanes > 1 && (lanes * widest > VECTOR_BYTES || lanes * plan->analysis->cost > MOST_LOCKSTEP_COST))
        lanes /= 2;
    if (lanes > 1) return lanes;

    // One item alone gains if its fields can be merged.
    FOR_EACH (each, plan->streams)
        if (each->access_count > 1 && each->of_base.stride % 8 == 0 && each->of_base.stride >= VECTOR_BYTES)
            return !plan->has_unaligned_stream && plan->analysis->cost <= MOST_LOCKSTEP_COST;
    return 0;
}

// The threads of a row share its items in one of two ways. If its streams can be aligned, each takes adjacent items,
// and the row is rotated so that the first pack starts on a boundary. If not, each takes items a group's width apart.
// Threads at the row's end, or whose items disagree at a guard, take theirs one by one.
static void build_wide_entry(const lockstep_plan *plan, unsigned lanes, const gpu_dialect *dialect) {
    const kernel *of = plan->analysis->of;
    packing how = {lanes, VECTOR_BYTES, .aligns_loads = true};
    LLVMValueRef find_lead = build_lead_finder(plan, how), packed = build_packed(plan, how),
                 spread = build_spread(plan, lanes);
    thread_place place = begin_entry(of, HD_ENTRY_WIDE, lanes, dialect);

    LLVMValueRef lead = plan->has_unaligned_stream ? int64(-1) : call(find_lead, VALUES(place.block, place.y, place.z));
    LLVMValueRef is_packed = compare(lead, LLVMIntSGE, int64(0)), rotation = choose(is_packed, lead, int64(0));
    LLVMValueRef step = choose(is_packed, int64(1), place.group_width);
    LLVMValueRef first =
        add_indices(place.group_start, choose(is_packed, multiply(place.thread, int64(lanes)), place.thread));
    LLVMValueRef x = add_indices(first, rotation), last = add_indices(x, multiply(step, int64(lanes - 1)));

    LLVMBasicBlockRef one_by_one = new_block("one_by_one"), unaligned = new_block("unaligned");
    continue_if(compare(last, LLVMIntULT, place.width), one_by_one);
    continue_if(is_packed, unaligned);
    LLVMBuildCondBr(ir.builder, call(packed, VALUES(place.block, x, place.y, place.z)), place.done, one_by_one);
    move_to(unaligned);
    LLVMBuildCondBr(ir.builder, call(spread, VALUES(place.block, x, place.y, place.z, place.group_width)), place.done,
                    one_by_one);

    move_to(one_by_one);
    counted_loop items = begin_loop(first, lesser(add_indices(first, multiply(step, int64(lanes))), place.width), step);
    LLVMValueRef rotated = add_indices(items.index, rotation);
    LLVMValueRef wrapped = choose(compare(rotated, LLVMIntULT, place.width), rotated, subtract(rotated, place.width));
    call(of->item, VALUES(place.block, wrapped, place.y, place.z));
    forbid_unrolling(end_loop(&items));
    end_entry(&place);
}

// A pointer that the host passed cannot point to a thread's or a group's memory. Saying so gives cheaper accesses.
static void mark_arguments_global(const kernel *of) {
    value_list loads = {0};
    FOR_EACH_INSTRUCTION (each, of->item)
        if (LLVMIsALoadInst(each) && LLVMTypeOf(each) == ir.pointer &&
            array_of(LLVMGetOperand(each, 0)) == LLVMGetParam(of->item, ITEM_BLOCK))
            APPEND(loads, each);
    FOR_EACH (each, loads) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMValueRef global = LLVMBuildLoad2(ir.builder, LLVMPointerTypeInContext(ir.context, GLOBAL_SPACE),
                                             LLVMGetOperand(*each, 0), "");
        LLVMSetAlignment(global, LLVMGetAlignment(*each));
        LLVMReplaceAllUsesWith(*each, LLVMBuildAddrSpaceCast(ir.builder, global, ir.pointer, ""));
        LLVMInstructionEraseFromParent(*each);
    }
}

hd_kernel_traits build_gpu_entries(const kernel *of, const gpu_dialect *dialect) {
    mark_arguments_global(of);
    hd_kernel_traits traits = {.entries = {entry_name(of, HD_ENTRY_PLAIN), ""}};
    build_plain_entry(of, dialect);
    const lockstep_plan *plan = plan_lockstep(analyze_item(of));
    traits.wide_items = choose_lanes(plan);
    if (traits.wide_items) {
        build_wide_entry(plan, traits.wide_items, dialect);
        traits.entries[HD_ENTRY_WIDE] = entry_name(of, HD_ENTRY_WIDE);
    }
    release_item(of);
    return traits;
}
