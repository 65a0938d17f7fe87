#include "compiler/targets/cpu/groups/entry.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/passes/groups.h"
#include "compiler/targets/cpu/groups/item_loops.h"
#include "compiler/targets/cpu/rows.h"

#include <string.h>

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
        static const char *const kinds[] = {"alias.scope", "noalias"};
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            LLVMSetMetadata(each, LLVMGetMDKindIDInContext(ir.context, kinds[i], (unsigned)strlen(kinds[i])), NULL);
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

static item_analysis *analyze_strides(const uniformity *known) {
    static progression same_for_all = {.is_linear = true};
    item_analysis *analysis = NEW_ARRAY(item_analysis, 1);
    analysis->of = known->of;
    FOR_EACH_INSTRUCTION (each, known->of->item)
        if (!is_varying(known, each)) map_put(&analysis->known, each, &same_for_all);
    return analysis;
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

static LLVMValueRef count_votes(const group_builder *group, const node *branch) {
    LLVMBasicBlockRef agreed = new_block("agreed");
    LLVMValueRef choice = read_cell(group->least_vote);
    continue_if(compare(choice, LLVMIntNE, read_cell(group->greatest_vote)), agreed);
    report_missed_barrier(group, branch);
    move_to(agreed);
    return resize(choice, width_of(LLVMGetOperand(branch->branch, 0)), false);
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
    LLVMBuildStore(ir.builder, int32(UINT32_MAX), group->least_vote);
    LLVMBuildStore(ir.builder, int32(0), group->greatest_vote);
    if (build_segment(group, part))
        continue_if(LLVMBuildNot(ir.builder, read_cell(group->has_stopped), ""), state->next_group);

    if (!part->exits.count) {
        LLVMBuildBr(ir.builder, state->next_group);
        return;
    }
    const node *last = part->spine.items[part->spine.count - 1];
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

static group_builder begin_group_entry(const segmentation *all, local_layout *locals) {
    group_builder group = {all, .entry = begin_cpu_entry(all->known->of, HD_ENTRY_PLAIN),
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
    group.least_vote = add_cell(&group, ir.i32), group.greatest_vote = add_cell(&group, ir.i32);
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

hd_kernel_traits build_cpu_group_entry(const kernel *of) {
    fix_subgroup_size(of, 1);
    drop_promises(of->item);
    hoist_markers(of->item);
    hd_kernel_traits traits = common_traits(of);
    local_layout locals = lay_out_locals(of);
    segmentation all = cut_into_segments(of);

    entry_builder state = {.group = begin_group_entry(&all, &locals)};
    build_groups(&state);
    LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(state.group.entry)));
    move_locals(state.group.entry, &locals);
    LLVMDeleteFunction(of->item);
    run_function_passes(state.group.entry, "mem2reg,simplifycfg,early-cse,adce,loop(loop-deletion),simplifycfg");

    traits.local_bytes = locals.bytes;
    traits.spare_bytes = saturate(state.group.storage.spare_bytes);
    traits.spare_item_bytes = saturate(state.group.storage.spare_item_bytes);
    return traits;
}
