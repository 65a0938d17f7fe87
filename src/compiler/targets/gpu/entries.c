#include "compiler/targets/gpu/entries.h"

#include "compiler/ir/build.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/guard_rare_calls.h"
#include "compiler/passes/local_memory.h"
#include "compiler/targets/gpu/lanes.h"

enum {
    // A thread that takes its items in turn has no more loads in flight than one that takes a single item. So the
    // device must stay full for many rounds of groups, and the item must be small enough for the start to matter.
    ITEMS_IN_TURN = 4,
    GROUPS_FOR_TURNS = 24,
    MOST_COST_IN_TURN = 96,
};

// Indices within one grid fit in 32 bits, which keeps this part short. For a small item it is half of the work.
typedef struct {
    LLVMValueRef block, y, z;
    LLVMValueRef group_start, thread, group_width; // in dimension 0; the first in items from the grid's origin
    LLVMValueRef has_row;
    LLVMBasicBlockRef done;
} thread_place;

static LLVMValueRef widen(LLVMValueRef index) { return LLVMBuildZExt(ir.builder, index, ir.i64, ""); }

static LLVMValueRef in_range(LLVMValueRef block, unsigned dimension, LLVMValueRef index_in_grid) {
    return add_indices(load_grid_origin(block, dimension), widen(index_in_grid));
}

static LLVMValueRef group_start(const gpu_dialect *dialect, unsigned dimension, unsigned lanes) {
    LLVMValueRef group = dialect->read_index(GROUP_IN_GRID, dimension);
    return multiply(multiply(group, dialect->read_index(GROUP_SIZE, dimension)), int32(lanes));
}

LLVMValueRef begin_gpu_entry(const kernel *of, hd_entry_kind kind, const gpu_dialect *dialect) {
    LLVMValueRef entry = begin_function(LLVMGetGlobalParent(of->item), entry_name(of, kind), ir.void_type,
                                        TYPES(pointer_to(dialect->block_space)));
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    set_string_attribute(entry, "no-builtins", "");
    mark_block_parameter(entry, of);
    dialect->mark_entry(entry, of);
    return cast_pointer(LLVMGetParam(entry, 0), GENERIC_SPACE);
}

static thread_place begin_entry(const kernel *of, hd_entry_kind kind, unsigned lanes, const gpu_dialect *dialect) {
    thread_place place = {.block = begin_gpu_entry(of, kind, dialect)};
    place.done = new_block("done");
    place.group_start = group_start(dialect, 0, lanes);
    place.thread = dialect->read_index(THREAD_IN_GROUP, 0);
    place.group_width = dialect->read_index(GROUP_SIZE, 0);
    place.has_row = LLVMConstInt(ir.i1, 1, false);
    for (unsigned d = 1; d < 3; d++) {
        LLVMValueRef start = group_start(dialect, d, 1), index = add(start, dialect->read_index(THREAD_IN_GROUP, d));
        place.has_row = both(place.has_row, compare(index, LLVMIntULT, load_grid_extent(place.block, d)));
        *(d == 1 ? &place.y : &place.z) = in_range(place.block, d, index);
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
    LLVMValueRef index = add(place.group_start, place.thread);
    continue_if(both(place.has_row, compare(index, LLVMIntULT, load_grid_extent(place.block, 0))), place.done);
    call(of->item, VALUES(place.block, in_range(place.block, 0, index), place.y, place.z));
    end_entry(&place);
}

// For an item that cannot run in lockstep: its threads at least share the cost of starting.
static void build_entry_in_turns(const kernel *of, const gpu_dialect *dialect) {
    thread_place place = begin_entry(of, HD_ENTRY_WIDE, ITEMS_IN_TURN, dialect);
    continue_if(place.has_row, place.done);
    LLVMValueRef group_end = add(place.group_start, multiply(place.group_width, int32(ITEMS_IN_TURN)));
    counted_loop items = begin_loop(add(place.group_start, place.thread),
                                    lesser(group_end, load_grid_extent(place.block, 0)), place.group_width);
    call(of->item, VALUES(place.block, in_range(place.block, 0, items.index), place.y, place.z));
    forbid_unrolling(end_loop(&items));
    end_entry(&place);
}

// The threads of a row share its items in one of two ways. If its streams can be aligned, each takes adjacent items,
// and the row is rotated so that the first pack starts on a boundary. If not, each takes items a group's width apart.
// Threads at the row's end, or whose items disagree at a guard, take theirs one by one.
static void build_lockstep_entry(const lockstep_plan *plan, unsigned lanes, const gpu_dialect *dialect) {
    const kernel *of = plan->analysis->of;
    packing how = {lanes, GPU_VECTOR_BYTES, .aligns_loads = true};
    LLVMValueRef find_lead = build_lead_finder(plan, how), packed = can_pack(plan) ? build_packed(plan, how) : NULL,
                 spread = build_spread(plan, lanes);
    thread_place place = begin_entry(of, HD_ENTRY_WIDE, lanes, dialect);
    continue_if(place.has_row, place.done);

    LLVMValueRef width = load_range_size(place.block, 0);
    LLVMValueRef lead = packed ? call(find_lead, VALUES(place.block, place.y, place.z)) : int64(-1);
    LLVMValueRef is_packed = compare(lead, LLVMIntSGE, int64(0)), rotation = choose(is_packed, lead, int64(0));
    LLVMValueRef step = choose(is_packed, int64(1), widen(place.group_width));
    LLVMValueRef in_group = choose(is_packed, multiply(place.thread, int32(lanes)), place.thread);
    LLVMValueRef first = in_range(place.block, 0, add(place.group_start, in_group));
    LLVMValueRef x = add_indices(first, rotation), last = add_indices(x, multiply(step, int64(lanes - 1)));

    LLVMBasicBlockRef one_by_one = new_block("one_by_one");
    continue_if(compare(last, LLVMIntULT, width), one_by_one);
    if (packed) {
        LLVMBasicBlockRef unaligned = new_block("unaligned");
        continue_if(is_packed, unaligned);
        LLVMBuildCondBr(ir.builder, call(packed, VALUES(place.block, x, place.y, place.z)), place.done, one_by_one);
        move_to(unaligned);
    }
    LLVMBuildCondBr(ir.builder, call(spread, VALUES(place.block, x, place.y, place.z, step)), place.done, one_by_one);

    move_to(one_by_one);
    counted_loop items = begin_loop(first, lesser(add_indices(first, multiply(step, int64(lanes))), width), step);
    LLVMValueRef rotated = add_indices(items.index, rotation);
    LLVMValueRef wrapped = choose(compare(rotated, LLVMIntULT, width), rotated, subtract(rotated, width));
    call(of->item, VALUES(place.block, wrapped, place.y, place.z));
    mark_seldom(end_loop(&items));
    end_entry(&place);
}

// A pointer that the host passed cannot point to a thread's or a group's memory. Saying so gives cheaper accesses.
static void mark_arguments_global(const kernel *of) {
    value_list loads = {0};
    FOR_EACH_INSTRUCTION (each, of->item)
        if (LLVMIsALoadInst(each) && LLVMTypeOf(each) == ir.pointer &&
            is_launch_data(of, array_of(LLVMGetOperand(each, 0))))
            APPEND(loads, each);
    FOR_EACH (each, loads) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        LLVMValueRef global = LLVMBuildLoad2(ir.builder, pointer_to(GLOBAL_SPACE), LLVMGetOperand(*each, 0), "");
        LLVMSetAlignment(global, LLVMGetAlignment(*each));
        replace_instruction(*each, cast_pointer(global, GENERIC_SPACE));
    }
}

static hd_kernel_traits build_entries(const kernel *of, const gpu_dialect *dialect) {
    mark_arguments_global(of);
    hd_kernel_traits traits = common_traits(of);
    traits.subgroup_size = dialect->subgroup_size;
    if (uses_groups(of)) {
        build_gpu_group_entry(of, dialect, &traits);
        return traits;
    }
    build_plain_entry(of, dialect);
    item_analysis *analysis = analyze_item(of);
    const lockstep_plan *plan = plan_lockstep(of);
    traits.item_cost = analysis->has_loops_or_calls ? 0 : analysis->cost;
    traits.wide_items = choose_lanes(plan);
    if (traits.wide_items) {
        build_lockstep_entry(plan, traits.wide_items, dialect);
        traits.wide_groups = plan->has_loops ? GROUPS_FOR_TURNS : 1; // a loop may be long, and the last groups late
    } else if (analysis->cost <= MOST_COST_IN_TURN) {
        build_entry_in_turns(of, dialect);
        traits.wide_items = ITEMS_IN_TURN;
        traits.wide_groups = GROUPS_FOR_TURNS;
    }
    if (traits.wide_items) traits.entries[HD_ENTRY_WIDE] = entry_name(of, HD_ENTRY_WIDE);
    release_item(of);
    return traits;
}

hd_kernel_traits *build_gpu_entries(kernel_list kernels, const gpu_dialect *dialect) {
    hd_kernel_traits *traits = NEW_ARRAY(hd_kernel_traits, kernels.count);
    for (size_t k = 0; k < kernels.count; k++) traits[k] = build_entries(&kernels.items[k], dialect);
    LLVMModuleRef module = LLVMGetGlobalParent(kernels.items[0].item);
    delete_locals(module);
    release_guards(module);
    return traits;
}
