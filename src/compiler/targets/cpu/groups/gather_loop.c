// Run one by one, the items of `for (i = id; i < n; i += size)` would each sweep through all of the memory. So each
// item keeps a state, which is 0 while it is in the loop and then tells where it goes on:
//
//   round:  if (state == 0) { the loop's body }
//   tally:  if (any item has state == 0) goto round;
//           each goes on as its state tells
#include "compiler/ir/build.h"
#include "compiler/targets/cpu/groups/counters.h"
#include "compiler/targets/cpu/groups/memory.h"

#include <stdlib.h>

typedef enum { OUTSIDE, BEFORE, INSIDE, AFTER } part;

typedef struct {
    const uniformity *known;
    node *top, *header, *end; // the first and the last are the nearest that all items pass
    part *parts;              // by number
    LIST(counter) counters;
} loop_plan;

static bool leads_to(node *from, const node *to, const node *end) {
    node_list reached = nodes_from(from, end);
    FOR_EACH (at, reached)
        FOR_EACH (next, (*at)->successors)
            if (*next == to) return true;
    return false;
}

static void mark(loop_plan *plan, node_list nodes, part as) {
    FOR_EACH (each, nodes)
        if ((*each)->can_return) plan->parts[(*each)->number] = as;
}

// False unless all ways into the loop pass its header, and all ways to that pass `top`.
static bool find_parts(loop_plan *plan) {
    plan->parts = NEW_ARRAY(part, plan->known->nodes.count);
    FOR_EACH (next, plan->top->successors) mark(plan, nodes_from(*next, plan->end), BEFORE);
    plan->parts[plan->top->number] = BEFORE;
    node_list onward = nodes_from(plan->header, plan->end);
    mark(plan, onward, AFTER);
    plan->parts[plan->end->number] = AFTER;
    FOR_EACH (each, onward)
        if ((*each)->can_return && leads_to(*each, plan->header, plan->end)) plan->parts[(*each)->number] = INSIDE;
    FOR_EACH (at, plan->known->nodes) {
        FOR_EACH (next, (*at)->successors) {
            part from = plan->parts[(*at)->number], to = plan->parts[(*next)->number];
            if (to == BEFORE && from != BEFORE && *next != plan->top) return false;
            if (to == INSIDE && from != INSIDE && (from != BEFORE || *next != plan->header)) return false;
        }
    }
    return true;
}

// It must have accesses that advance with the counters, and all of those must be adjacent or the same across items.
static bool is_worth_gathering(const loop_plan *plan) {
    item_analysis *strides = analyze_strides(plan->known);
    FOR_EACH (each, plan->counters) {
        progression *of_counter = NEW_ARRAY(progression, 1);
        *of_counter = progression_of(strides, each->start);
        map_put(&strides->known, each->phi, of_counter);
    }
    bool has_regular_access = false;
    FOR_EACH (at, plan->known->nodes) {
        FOR_EACH_IN_BLOCK (each, (*at)->block) {
            bool is_access = LLVMIsALoadInst(each) || LLVMIsAStoreInst(each) || LLVMIsAAtomicRMWInst(each);
            if (plan->parts[(*at)->number] != INSIDE || !is_access) continue;
            progression address = progression_of(strides, address_in(each));
            if (address.is_linear && llabs(address.stride) > 16) return false;
            if (!address.is_linear && is_plain_load(each) && memory_of(address_in(each)).kind == GLOBAL_MEMORY &&
                !has_regular_access)
                return false;
            has_regular_access |= address.is_linear;
        }
    }
    return has_regular_access;
}

// A round costs as much for one item as for all. So most must enter the loop, and go round about as often.
static bool keeps_items_busy(const loop_plan *plan) {
    bool shares_out_work = false;
    FOR_EACH (each, plan->counters) shares_out_work |= is_varying(plan->known, each->start);
    FOR_EACH (each, plan->known->nodes) {
        const node *at = *each;
        LLVMValueRef test = at->successors.count == 2 && !has_one_live_way(at) ? LLVMGetCondition(at->branch) : NULL;
        if (plan->parts[at->number] != BEFORE || !test || !is_varying(plan->known, test) ||
            has_mark(at->branch, ROUND_BRANCH))
            continue;
        guard bound = guard_in(plan->known, test);
        if (!bound.test || (shares_out_work ? bound.predicate <= LLVMIntNE : !is_edge_of_range(&bound))) return false;
    }
    return true;
}

static bool plan_loop(loop_plan *plan) {
    FOR_EACH_IN_BLOCK (each, plan->header->block) {
        counter found = counter_of(plan->known, each);
        if (found.phi) APPEND(plan->counters, found);
    }
    if (!plan->counters.count || !find_parts(plan)) return false;
    FOR_EACH (each, plan->counters)
        if (plan->parts[node_of(plan->known, each->before)->number] != BEFORE) return false;
    return keeps_items_busy(plan) && is_worth_gathering(plan);
}

static LLVMValueRef add_slot(LLVMValueRef function, LLVMTypeRef type) {
    LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    return LLVMBuildAlloca(ir.builder, type, "");
}

static LLVMValueRef read_slot(LLVMValueRef slot) {
    return LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(slot), slot, "");
}

static LLVMValueRef has_state(LLVMValueRef state, size_t number) {
    return compare(read_slot(state), LLVMIntEQ, int32((uint32_t)number));
}

// Each edge to the header, or to what follows the loop, now sets the state. Gives where the states from 1 on lead.
static block_list reroute(const loop_plan *plan, LLVMValueRef state, LLVMBasicBlockRef start, LLVMBasicBlockRef tally) {
    block_list targets = {0};
    FOR_EACH (each, plan->known->nodes) {
        part from = plan->parts[(*each)->number];
        for (unsigned i = 0; (from == BEFORE || from == INSIDE) && i < (*each)->successors.count; i++) {
            const node *to = (*each)->successors.items[i];
            if (to != plan->header && plan->parts[to->number] != AFTER) continue;
            if (to != plan->header) APPEND(targets, to->block);
            LLVMBasicBlockRef edge = new_block("");
            LLVMSetSuccessor((*each)->branch, i, edge);
            move_to(edge);
            LLVMBuildStore(ir.builder, int32(to == plan->header ? 0 : (uint32_t)targets.count), state);
            LLVMBuildBr(ir.builder, from == BEFORE ? start : tally);
        }
    }
    return targets;
}

// Values go through memory while the edges change. The steps are read anew for the same reason.
static void rebuild(const loop_plan *plan) {
    LLVMValueRef item = plan->known->of->item, state = add_slot(item, ir.i32);
    value_list distances = {0}, steps = {0};
    FOR_EACH (each, plan->counters) {
        APPEND(distances, add_slot(item, LLVMTypeOf(each->step)));
        APPEND(steps, add_slot(item, LLVMTypeOf(each->step)));
        LLVMPositionBuilderBefore(ir.builder, plan->top->branch);
        LLVMBuildStore(ir.builder, like(each->step, 0), distances.items[distances.count - 1]);
        LLVMBuildStore(ir.builder, each->step, steps.items[steps.count - 1]);
        replace_counter(each, distances.items[distances.count - 1]);
    }
    run_function_passes(item, "reg2mem");

    move_to(plan->header->block);
    LLVMBasicBlockRef start = new_block("start"), round = new_block("round"), tally = new_block("tally"),
                      onward = new_block("onward");
    block_list targets = reroute(plan, state, start, tally);
    move_to(start);
    LLVMBuildBr(ir.builder, round);
    move_to(round);
    mark_branch(LLVMBuildCondBr(ir.builder, has_state(state, 0), plan->header->block, tally), ROUND_BRANCH);
    move_to(tally);
    for (size_t i = 0; i < distances.count; i++)
        LLVMBuildStore(ir.builder, add(read_slot(distances.items[i]), read_slot(steps.items[i])), distances.items[i]);
    mark_branch(LLVMBuildCondBr(ir.builder, has_state(state, 0), round, onward), TALLY_BRANCH);
    move_to(onward);
    FOR_EACH (each, targets) {
        size_t number = (size_t)(each - targets.items) + 1;
        if (number == targets.count)
            LLVMBuildBr(ir.builder, *each);
        else
            continue_if(LLVMBuildNot(ir.builder, has_state(state, number), ""), *each);
    }
    run_function_passes(item, "mem2reg,adce");
}

bool gather_loop(const uniformity *known) {
    FOR_EACH (top, known->nodes) {
        if (known->items_may_wait || (*top)->is_apart || (*top)->barrier || branches_as_group(*top)) continue;
        FOR_EACH (next, (*top)->successors) {
            node_list region = nodes_from(*next, next_in_spine(*top));
            FOR_EACH (header, region) {
                loop_plan plan = {known, *top, *header, .end = next_in_spine(*top)};
                if (!(*header)->can_return || !plan_loop(&plan)) continue;
                rebuild(&plan);
                return true;
            }
        }
    }
    return false;
}
