#include "compiler/targets/cpu/groups/item_loops.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/targets/cpu/groups/memory.h"

// Beyond this, copies of a segment for each side of its guard cost more time to compile than they save.
enum { MOST_SPLIT_INSTRUCTIONS = 400 };

// A short segment takes a strip at once. A longer one would run out of registers, where that is several vectors.
enum { MOST_STRIP_INSTRUCTIONS = 128 };

// One copy of a segment's varying instructions.
typedef struct {
    group_builder *group;
    const segment *part;
    const value_map *touched;
    LLVMValueRef index[3], number;
    LLVMValueRef settled_test, outcome; // of the guard, where all of this loop's items agree on it
    value_map blocks;
    LLVMBasicBlockRef finish, next_item;
    value_list accesses;
} item_copy;

LLVMValueRef add_cell(const group_builder *group, LLVMTypeRef type) {
    static LLVMBuilderRef at_start;
    if (!at_start) at_start = LLVMCreateBuilderInContext(ir.context);
    LLVMPositionBuilderBefore(at_start, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(group->entry)));
    return LLVMBuildAlloca(at_start, type, "");
}

LLVMValueRef read_cell(LLVMValueRef cell) { return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(cell), cell, ""); }

static LLVMValueRef cell_of(group_builder *group, LLVMValueRef original) {
    if (!map_get(&group->cells, original)) map_put(&group->cells, original, add_cell(group, LLVMTypeOf(original)));
    return map_get(&group->cells, original);
}

static void set_value(group_builder *group, LLVMValueRef original, LLVMValueRef value) {
    if (LLVMGetFirstUse(original)) LLVMBuildStore(ir.builder, value, cell_of(group, original));
}

LLVMValueRef uniform_value(group_builder *group, LLVMValueRef original) {
    if (LLVMIsAArgument(original)) return group->block;
    return LLVMIsAInstruction(original) ? read_cell(cell_of(group, original)) : original;
}

// Of any value that the item has made or fetched.
static LLVMValueRef current_value(item_copy *item, LLVMValueRef original) {
    if (original == item->settled_test) return item->outcome;
    if (LLVMIsAAllocaInst(original)) return private_address(&item->group->storage, original, item->number);
    for (unsigned d = 0; d < 3; d++)
        if (original == LLVMGetParam(item->group->all->known->of->item, ITEM_X + d)) return item->index[d];
    return uniform_value(item->group, original);
}

typedef LLVMValueRef value_source(item_copy *item, LLVMValueRef original);

static LLVMValueRef copy_with(item_copy *item, LLVMValueRef original, value_source *value_of) {
    unsigned count = (unsigned)LLVMGetNumOperands(original);
    LLVMValueRef *operands = NEW_ARRAY(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) operands[i] = value_of(item, LLVMGetOperand(original, i));
    if (LLVMIsAtomic(original) && count && memory_of(address_in(original)).kind == LOCAL_MEMORY)
        return call(build_plain_twin(original), operands, count);
    LLVMValueRef copy = LLVMInstructionClone(original);
    for (unsigned i = 0; i < count; i++) LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(ir.builder, copy);
    return copy;
}

static LLVMValueRef recompute(item_copy *item, LLVMValueRef cheap) {
    bool is_leaf = !is_varying(item->group->all->known, cheap) || LLVMIsAArgument(cheap) || LLVMIsAAllocaInst(cheap);
    return is_leaf ? current_value(item, cheap) : copy_with(item, cheap, recompute);
}

static LLVMValueRef build_uniform(group_builder *group, LLVMValueRef original) {
    if (is_call_of(original, LOCAL_MEMORY_FUNCTION)) return group->local_memory;
    bool is_id = is_call_of(original, GROUP_ID_FUNCTION);
    if (!is_id && !is_call_of(original, LOCAL_SIZE_FUNCTION))
        return copy_with(&(item_copy){.group = group}, original, current_value);
    return (is_id ? group->group_id : group->local_size)[LLVMConstIntGetZExtValue(LLVMGetOperand(original, 0))];
}

// All are read before any is written, since one may feed another.
static void set_phis(item_copy *item, const node *from, const node *to, bool varying_ones) {
    value_list phis = {0}, values = {0};
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to->block); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        if (is_varying(item->group->all->known, phi) != varying_ones) continue;
        APPEND(phis, phi);
        APPEND(values, current_value(item, incoming_from(phi, from->block)));
    }
    for (size_t i = 0; i < phis.count; i++) set_value(item->group, phis.items[i], values.items[i]);
}

void enter_head(group_builder *group, const node *from, const node *head) {
    set_phis(&(item_copy){.group = group}, from, head, false);
}

static LLVMBasicBlockRef build_edge(item_copy *item, const node *from, const node *to) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir.builder), edge = new_block("");
    move_to(edge);
    set_phis(item, from, to, true);
    LLVMBuildBr(ir.builder,
                segment_at(item->group->all, to) && to->can_return ? item->finish : map_get(&item->blocks, to->branch));
    move_to(here);
    return edge;
}

static void vote(const item_copy *item, LLVMValueRef choice) {
    choice = LLVMBuildFreeze(ir.builder, choice, "");
    LLVMValueRef least = item->group->least_vote, greatest = item->group->greatest_vote, so_far = read_cell(greatest);
    LLVMBuildStore(ir.builder, lesser(read_cell(least), choice), least);
    LLVMBuildStore(ir.builder, choose(compare(so_far, LLVMIntULT, choice), choice, so_far), greatest);
}

static void copy_branch(item_copy *item, const node *at) {
    node **ways = at->successors.items;
    if (LLVMIsAUnreachableInst(at->branch)) {
        LLVMBuildStore(ir.builder, LLVMConstAllOnes(ir.i1), item->group->has_stopped);
        LLVMBuildBr(ir.builder, item->next_item);
    } else if (!at->successors.count || branches_as_group(at)) {
        if (at->is_voted) vote(item, current_value(item, LLVMGetOperand(at->branch, 0)));
        LLVMBuildBr(ir.builder, item->finish);
    } else if (at->successors.count == 1) {
        LLVMBuildBr(ir.builder, build_edge(item, at, ways[0]));
    } else {
        LLVMValueRef condition = current_value(item, LLVMGetCondition(at->branch));
        LLVMBasicBlockRef if_true = build_edge(item, at, ways[0]), if_false = build_edge(item, at, ways[1]);
        LLVMBuildCondBr(ir.builder, condition, if_true, if_false);
    }
}

static bool is_done_by_items(const uniformity *known, LLVMValueRef instruction) {
    return is_varying(known, instruction) && !LLVMIsAPHINode(instruction) && !LLVMIsAAllocaInst(instruction) &&
           !is_call_of(instruction, BARRIER_FUNCTION) && !is_call_of(instruction, STOP_FUNCTION);
}

static void copy_node(item_copy *item, const node *at) {
    move_to(map_get(&item->blocks, at->branch));
    FOR_EACH_IN_BLOCK (each, at->block) {
        if (!is_done_by_items(item->group->all->known, each)) continue;
        LLVMValueRef copy = copy_with(item, each, current_value);
        if (LLVMIsALoadInst(copy) || LLVMIsAStoreInst(copy)) APPEND(item->accesses, copy);
        set_value(item->group, each, copy);
    }
    copy_branch(item, at);
}

static bool is_made_in(const item_copy *item, LLVMValueRef value) {
    return map_get(&item->blocks, LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value)));
}

static void fetch_live_values(item_copy *item) {
    FOR_EACH (each, item->part->live) {
        if (!map_get(item->touched, *each) || LLVMIsAAllocaInst(*each)) continue;
        LLVMValueRef access = NULL;
        set_value(item->group, *each,
                  is_kept(&item->group->storage, *each) ? load_kept(&item->group->storage, *each, item->number, &access)
                                                        : recompute(item, *each));
        if (access) APPEND(item->accesses, access);
    }
}

static void keep_live_values(item_copy *item) {
    value_map stored = {0};
    FOR_EACH (head, item->part->exits) {
        FOR_EACH (each, segment_at(item->group->all, *head)->live) {
            bool is_new = is_made_in(item, *each) || LLVMGetInstructionParent(*each) == (*head)->block;
            if (!is_new || !is_kept(&item->group->storage, *each) || map_get(&stored, *each)) continue;
            LLVMValueRef access;
            store_kept(&item->group->storage, *each, item->number, current_value(item, *each), &access);
            APPEND(item->accesses, access);
            map_put(&stored, *each, *each);
        }
    }
}

// What the segment makes or uses, also in the phis that it leads to.
static value_map find_touched(const segment *part, unsigned *instruction_count) {
    value_map touched = {0};
    FOR_EACH (at, part->nodes) {
        FOR_EACH_IN_BLOCK (each, (*at)->block) {
            ++*instruction_count;
            map_put(&touched, each, each);
            for (int i = 0; i < LLVMGetNumOperands(each); i++)
                map_put(&touched, LLVMGetOperand(each, (unsigned)i), each);
        }
        FOR_EACH (next, (*at)->successors)
            for (LLVMValueRef phi = LLVMGetFirstInstruction((*next)->block); LLVMIsAPHINode(phi);
                 phi = LLVMGetNextInstruction(phi))
                map_put(&touched, incoming_from(phi, (*at)->block), phi);
    }
    return touched;
}

// It changes nothing, but tells the optimiser that the index fits any integer that it may pass through.
static LLVMValueRef bounded(LLVMValueRef index) { return both(index, int64(2 * HD_MAX_GROUP_ITEMS - 1)); }

// `item` holds the indices of the first.
static void build_item_loop(item_copy item, LLVMValueRef count, unsigned lanes) {
    counted_loop loop = begin_loop(int64(0), count, int64(1));
    item.index[0] = add_indices(bounded(item.index[0]), loop.index);
    item.index[1] = bounded(item.index[1]), item.index[2] = bounded(item.index[2]);
    item.number = add_indices(item.number, loop.index);
    item.finish = new_block("finish"), item.next_item = loop.next;
    FOR_EACH (at, item.part->nodes) map_put(&item.blocks, (*at)->branch, new_block(""));
    fetch_live_values(&item);
    LLVMBuildBr(ir.builder, map_get(&item.blocks, item.part->head->branch));
    FOR_EACH (at, item.part->nodes) copy_node(&item, *at);
    move_to(item.finish);
    keep_live_values(&item);
    bool is_free = is_parallel(item.group, item.part);
    mark_short(end_loop(&loop), is_free ? lanes : 0, is_free ? item.accesses : (value_list){0});
}

static item_copy further_on(item_copy from, LLVMValueRef items) {
    from.index[0] = add_indices(from.index[0], items), from.number = add_indices(from.number, items);
    return from;
}

static void build_runs(item_copy start, LLVMValueRef first_index, LLVMValueRef count) {
    const guard *by = &start.part->guard;
    run_list runs = split_items(by, first_index, uniform_value(start.group, by->bound), count);
    LLVMValueRef done = int64(0);
    FOR_EACH (run, runs) {
        start.settled_test = by->test, start.outcome = LLVMConstInt(ir.i1, run->holds, false);
        build_item_loop(further_on(start, done), subtract(run->end, done), STRIP_ITEMS / 2);
        done = run->end;
    }
}

static void build_guarded_row(item_copy row) {
    LLVMValueRef index = row.part->guard.index, width = row.group->local_size[0];
    if (is_plain_index(row.group->all->known, index)) {
        build_runs(row, recompute(&row, index), width);
        return;
    }
    counted_loop pieces = begin_loop(int64(0), width, NULL);
    item_copy start = further_on(row, pieces.index);
    LLVMValueRef first_index = recompute(&start, index);
    pieces.step = lesser(items_before_wrap(first_index), subtract(width, pieces.index));
    build_runs(start, first_index, pieces.step);
    forbid_unrolling(end_loop(&pieces));
}

// Counts on, and carries into the next dimension.
static void advance(const item_copy *from, LLVMValueRef cells[3], LLVMValueRef step) {
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = add_indices(from->index[d], step);
        LLVMValueRef wraps = d < 2 ? compare(next, LLVMIntEQ, from->group->local_size[d]) : LLVMConstNull(ir.i1);
        LLVMBuildStore(ir.builder, choose(wraps, int64(0), next), cells[d]);
        step = resize(wraps, 64, false);
    }
}

// One loop goes through all of the group's rows, or strips.
static void build_item_loops(group_builder *group, const segment *part) {
    unsigned instruction_count = 0;
    value_map touched = find_touched(part, &instruction_count);
    bool splits = group->has_whole_strips && part->guard.test && instruction_count <= MOST_SPLIT_INSTRUCTIONS;
    bool takes_strips = group->has_whole_strips && !splits;
    LLVMValueRef *size = group->local_size, step = takes_strips ? int64(STRIP_ITEMS) : size[0], cells[3];
    for (unsigned d = 0; d < 3; d++) LLVMBuildStore(ir.builder, int64(0), cells[d] = add_cell(group, ir.i64));

    counted_loop outer = begin_loop(int64(0), multiply(size[0], multiply(size[1], size[2])), step);
    item_copy first = {group,
                       part,
                       &touched,
                       {takes_strips ? read_cell(cells[0]) : int64(0), read_cell(cells[1]), read_cell(cells[2])},
                       .number = outer.index};
    if (splits)
        build_guarded_row(first);
    else
        build_item_loop(first, step, takes_strips && instruction_count <= MOST_STRIP_INSTRUCTIONS ? STRIP_ITEMS : 0);
    advance(&first, cells, step);
    forbid_unrolling(end_loop(&outer));
}

bool build_segment(group_builder *group, const segment *part) {
    FOR_EACH (at, part->spine)
        FOR_EACH_IN_BLOCK (each, (*at)->block)
            if (!is_varying(group->all->known, each) && !LLVMIsAPHINode(each) && each != (*at)->branch)
                set_value(group, each, build_uniform(group, each));
    build_item_loops(group, part);
    FOR_EACH (at, part->nodes)
        if (LLVMIsAUnreachableInst((*at)->branch)) return true;
    return false;
}
