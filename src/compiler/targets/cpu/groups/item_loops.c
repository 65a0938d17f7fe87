#include "compiler/targets/cpu/groups/item_loops.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/atomics.h"
#include "compiler/targets/cpu/groups/memory.h"

// Beyond this, copies of a segment for each side of its guard cost more time to compile than they save.
enum { MOST_SPLIT_INSTRUCTIONS = 400 };

// One copy of a segment's varying instructions.
typedef struct {
    group_builder *group;
    const segment *part;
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
    choice = resize(LLVMBuildFreeze(ir.builder, choice, ""), 32, false);
    LLVMValueRef cells[] = {item->group->least_vote, item->group->greatest_vote};
    for (int i = 0; i < 2; i++)
        LLVMBuildStore(ir.builder,
                       call_named(i ? "llvm.umax.i32" : "llvm.umin.i32", ir.i32, VALUES(read_cell(cells[i]), choice)),
                       cells[i]);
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

static void fetch_live_values(item_copy *item, const value_map *touched) {
    FOR_EACH (each, item->part->live) {
        if (!map_get(touched, *each) || LLVMIsAAllocaInst(*each)) continue;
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

static void build_item_loop(item_copy item, LLVMValueRef first, LLVMValueRef end, const value_map *touched) {
    counted_loop loop = begin_loop(first, end, int64(1));
    item.index[0] = loop.index;
    item.number = add_indices(item.number, loop.index);
    item.finish = new_block("finish"), item.next_item = loop.next;
    FOR_EACH (at, item.part->nodes) map_put(&item.blocks, (*at)->branch, new_block(""));
    fetch_live_values(&item, touched);
    LLVMBuildBr(ir.builder, map_get(&item.blocks, item.part->head->branch));
    FOR_EACH (at, item.part->nodes) copy_node(&item, *at);
    move_to(item.finish);
    keep_live_values(&item);
    mark_short(end_loop(&loop), is_parallel(item.group, item.part) ? item.accesses : (value_list){0});
}

static void build_row(item_copy row, const value_map *touched, bool splits) {
    const guard *by = &row.part->guard;
    LLVMValueRef first = int64(0), width = row.group->local_size[0];
    if (!splits) {
        build_item_loop(row, first, width, touched);
        return;
    }
    run_list runs = split_row(by, recompute(&row, by->index), uniform_value(row.group, by->bound), width);
    FOR_EACH (run, runs) {
        row.settled_test = by->test, row.outcome = LLVMConstInt(ir.i1, run->holds, false);
        build_item_loop(row, first, run->end, touched);
        first = run->end;
    }
}

// One loop for both of the outer dimensions, since most groups have a single row.
static void build_rows(group_builder *group, const segment *part) {
    unsigned instruction_count = 0;
    value_map touched = find_touched(part, &instruction_count);
    LLVMValueRef *size = group->local_size, y = add_cell(group, ir.i64), z = add_cell(group, ir.i64);
    LLVMBuildStore(ir.builder, int64(0), y);
    LLVMBuildStore(ir.builder, int64(0), z);
    counted_loop rows = begin_loop(int64(0), multiply(size[0], multiply(size[1], size[2])), size[0]);
    item_copy row = {group, part, {int64(0), read_cell(y), read_cell(z)}, .number = rows.index};
    build_row(row, &touched, part->guard.test && instruction_count <= MOST_SPLIT_INSTRUCTIONS);

    LLVMValueRef next_y = add_indices(row.index[1], int64(1)), ends_layer = compare(next_y, LLVMIntEQ, size[1]);
    LLVMBuildStore(ir.builder, choose(ends_layer, int64(0), next_y), y);
    LLVMBuildStore(ir.builder, add_indices(row.index[2], resize(ends_layer, 64, false)), z);
    forbid_unrolling(end_loop(&rows));
}

bool build_segment(group_builder *group, const segment *part) {
    FOR_EACH (at, part->spine)
        FOR_EACH_IN_BLOCK (each, (*at)->block)
            if (!is_varying(group->all->known, each) && !LLVMIsAPHINode(each) && each != (*at)->branch)
                set_value(group, each, build_uniform(group, each));
    build_rows(group, part);
    FOR_EACH (at, part->nodes)
        if (LLVMIsAUnreachableInst((*at)->branch)) return true;
    return false;
}
