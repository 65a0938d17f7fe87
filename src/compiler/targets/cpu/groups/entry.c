#include "compiler/targets/cpu/groups/entry.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/groups.h"
#include "compiler/targets/cpu/groups/item_loops.h"
#include "compiler/targets/cpu/rows.h"

enum { WORKSPACE_PARAMETER = 3 };

typedef struct {
    group_builder group;
    LLVMBasicBlockRef *starts; // by segment
    LLVMBasicBlockRef next_group;
} entry_builder;

// Promises about one item's run would be false of a loop over the items. One thread needs no fence within its group.
static void drop_promises(LLVMValueRef item) {
    value_list idle = {0};
    FOR_EACH_INSTRUCTION (each, item) {
        if (is_annotation(each) || (LLVMIsAFenceInst(each) && !is_device_wide(each))) APPEND(idle, each);
        remove_metadata(each, "alias.scope");
        remove_metadata(each, "noalias");
    }
    FOR_EACH (each, idle) LLVMInstructionEraseFromParent(*each);
}

// At the start, they are uniform wherever they are used.
static void hoist_markers(LLVMValueRef item) {
    static const char *const names[] = {GROUP_ID_FUNCTION, LOCAL_SIZE_FUNCTION, LOCAL_MEMORY_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        value_list calls = calls_in(item, names[i]);
        FOR_EACH (each, calls) {
            LLVMInstructionRemoveFromParent(*each);
            move_to_start(item);
            LLVMInsertIntoBuilder(ir.builder, *each);
        }
    }
    run_function_passes(item, "early-cse");
}

static LLVMBasicBlockRef start_of(const entry_builder *state, const node *head) {
    return state->starts[segment_at(state->group.all, head) - state->group.all->segments.items];
}

static LLVMValueRef text(const char *contents) { return LLVMBuildGlobalString(ir.builder, contents, "hd.place"); }

static void report_missed_barrier(const group_builder *group, const node *branch) {
    LLVMValueRef place;
    if (branch->branch == group->all->funnel_branch) {
        strings places = group->all->funnel_places;
        place = text(places.items[0]);
        for (size_t i = 1; i < places.count; i++)
            place = choose(compare(read_cell(group->greatest_vote), LLVMIntEQ, int32((uint32_t)i + 1)),
                           text(places.items[i]), place);
    } else {
        place = text(place_of_barrier(barrier_under(branch)));
    }
    LLVMValueRef workspace = LLVMGetParam(group->entry, WORKSPACE_PARAMETER);
    store_at(place, workspace, offsetof(hd_workspace, missed_barrier), sizeof(uint64_t));
    for (unsigned d = 0; d < 3; d++)
        store_at(group->group_id[d], workspace, offsetof(hd_workspace, group) + d * sizeof(uint64_t), sizeof(uint64_t));
    LLVMBuildRetVoid(ir.builder);
}

static void begin_vote(group_builder *group, LLVMTypeRef type) {
    LLVMBuildStore(ir.builder, LLVMConstAllOnes(type), group->least_vote = add_cell(group, type));
    LLVMBuildStore(ir.builder, LLVMConstNull(type), group->greatest_vote = add_cell(group, type));
}

static LLVMValueRef count_votes(const group_builder *group, const node *branch) {
    if (has_mark(branch->branch, TALLY_BRANCH)) return read_cell(group->greatest_vote);
    LLVMBasicBlockRef agreed = new_block("agreed");
    LLVMValueRef choice = read_cell(group->least_vote);
    continue_if(compare(choice, LLVMIntNE, read_cell(group->greatest_vote)), agreed);
    report_missed_barrier(group, branch);
    move_to(agreed);
    return choice;
}

static void build_group_branch(entry_builder *state, const node *at) {
    LLVMValueRef choice =
        at->is_voted ? count_votes(&state->group, at) : uniform_value(&state->group, LLVMGetOperand(at->branch, 0));
    LLVMValueRef branch = LLVMInstructionClone(at->branch);
    LLVMSetOperand(branch, 0, choice);
    for (unsigned i = 0; i < at->successors.count; i++)
        LLVMSetSuccessor(branch, i, start_of(state, at->successors.items[i]));
    LLVMInsertIntoBuilder(ir.builder, branch);
}

static void build_part(entry_builder *state, const segment *part) {
    group_builder *group = &state->group;
    move_to(start_of(state, part->head));
    LLVMBuildStore(ir.builder, LLVMConstNull(ir.i1), group->has_stopped);
    const node *last = part->spine.count ? part->spine.items[part->spine.count - 1] : NULL;
    if (last && last->is_voted) begin_vote(group, LLVMTypeOf(LLVMGetOperand(last->branch, 0)));
    if (build_segment(group, part))
        continue_if(LLVMBuildNot(ir.builder, read_cell(group->has_stopped), ""), state->next_group);

    if (!last || !part->exits.count) {
        LLVMBuildBr(ir.builder, state->next_group);
        return;
    }
    if (branches_as_group(last)) {
        build_group_branch(state, last);
    } else {
        enter_head(group, last, part->exits.items[0]);
        LLVMBuildBr(ir.builder, start_of(state, part->exits.items[0]));
    }
}

static LLVMValueRef load_local_size(LLVMValueRef block, unsigned d) {
    LLVMTypeRef type = integer_type(16);
    LLVMValueRef size =
        load_at(type, block, offsetof(hd_launch_block, group) + d * sizeof(uint16_t), HD_BLOCK_ALIGNMENT);
    LLVMMetadataRef range[] = {LLVMValueAsMetadata(like(size, 1)),
                               LLVMValueAsMetadata(like(size, HD_MAX_GROUP_ITEMS + 1))};
    set_metadata(size, "range", LLVMMDNodeInContext2(ir.context, range, COUNT_OF(range)));
    return resize(size, 64, false);
}

static group_builder begin_group_entry(const segmentation *all, hd_entry_kind kind, local_layout *locals) {
    group_builder group = {all, kind == HD_ENTRY_WIDE, .entry = begin_cpu_entry(all->known->of, kind),
                           .strides = analyze_strides(all->known)};
    set_string_attribute(group.entry, "probe-stack", "inline-asm");
    group.block = LLVMGetParam(group.entry, 0);
    for (unsigned d = 0; d < 3; d++) group.local_size[d] = load_local_size(group.block, d);
    LLVMValueRef workspace = LLVMGetParam(group.entry, WORKSPACE_PARAMETER);
    group.local_memory = load_at(ir.pointer, workspace, offsetof(hd_workspace, local_memory), sizeof(void *));
    group.storage =
        reserve_storage(all, locals, load_at(ir.pointer, workspace, offsetof(hd_workspace, spare), sizeof(void *)),
                        multiply(group.local_size[0], multiply(group.local_size[1], group.local_size[2])));
    group.has_stopped = add_cell(&group, ir.i1);
    return group;
}

static void build_groups(entry_builder *state) {
    group_builder *group = &state->group;
    row_walk row = begin_rows(group->entry);
    counted_loop groups = begin_loop(row.first, row.end, int64(1));
    group->group_id[0] = groups.index, group->group_id[1] = row.y, group->group_id[2] = row.z;
    state->starts = NEW_ARRAY(LLVMBasicBlockRef, group->all->segments.count);
    for (size_t i = 0; i < group->all->segments.count; i++) state->starts[i] = new_block("segment");
    state->next_group = new_block("next_group");
    LLVMBuildBr(ir.builder, state->starts[0]);
    FOR_EACH (each, group->all->segments) build_part(state, each);
    move_to(state->next_group);
    forbid_unrolling(end_loop(&groups));
    end_rows(&row);
    LLVMBuildRetVoid(ir.builder);
}

static uint32_t saturate(uint64_t bytes) { return bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX; }

static storage build_entry(const segmentation *all, hd_entry_kind kind, local_layout *locals) {
    entry_builder state = {.group = begin_group_entry(all, kind, locals)};
    LLVMValueRef entry = state.group.entry;
    build_groups(&state);
    LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(entry)));
    move_locals(entry, locals);
    run_function_passes(entry, "mem2reg,simplifycfg,early-cse,adce,loop(loop-deletion),simplifycfg");
    return state.group.storage;
}

hd_kernel_traits build_cpu_group_entry(const kernel *of) {
    fix_subgroup_size(of, 1);
    drop_promises(of->item);
    hoist_markers(of->item);
    // Each round of an inner loop reads and writes the arrays that keep its values, so fewer rounds are better.
    run_function_passes(of->item, "loop-unroll<O2;partial;no-runtime;no-peeling>,early-cse,simplifycfg");
    local_layout locals = lay_out_locals(of);
    segmentation all = cut_into_segments(of);
    storage used = build_entry(&all, HD_ENTRY_PLAIN, &locals);
    build_entry(&all, HD_ENTRY_WIDE, &locals);
    LLVMDeleteFunction(of->item);

    hd_kernel_traits traits = common_traits(of);
    traits.entries[HD_ENTRY_WIDE] = entry_name(of, HD_ENTRY_WIDE);
    traits.wide_items = STRIP_ITEMS;
    traits.local_bytes = locals.bytes;
    traits.spare_bytes = saturate(used.spare_bytes);
    traits.spare_item_bytes = saturate(used.spare_item_bytes);
    return traits;
}
