#include "compiler/targets/cpu/groups/segments.h"

#include "compiler/markers.h"
#include "compiler/passes/groups.h"
#include "compiler/targets/cpu/groups/counters.h"
#include "compiler/targets/cpu/groups/memory.h"

enum { MOST_GATHERED_LOOPS = 16 }; // each takes an analysis of the whole item

// Afterwards an edge from a branch leads to a block with no phis, and each barrier ends its block.
static void normalize(LLVMValueRef item) {
    run_function_passes(item, "mergereturn,loop-simplify,break-crit-edges");
    value_list idle = {0};
    FOR_EACH_INSTRUCTION (each, item)
        if (LLVMIsAPHINode(each) && LLVMCountIncoming(each) == 1) APPEND(idle, each);
    FOR_EACH (each, idle) replace_instruction(*each, LLVMGetIncomingValue(*each, 0));
    value_list barriers = calls_in(item, BARRIER_FUNCTION);
    FOR_EACH (each, barriers) {
        LLVMValueRef next = LLVMGetNextInstruction(*each);
        if (!LLVMIsABranchInst(next) || LLVMIsConditional(next)) split_before(next);
    }
}

node *next_in_spine(const node *at) {
    node *next = at->join;
    while (next && next->is_apart) next = next->join;
    return next;
}

segment *segment_at(const segmentation *all, const node *head) { return map_get(&all->segment_of_head, head->branch); }

static void collect(const segmentation *all, segment *into, node *at, value_map *seen) {
    if (map_get(seen, at->branch)) return;
    map_put(seen, at->branch, at);
    APPEND(into->nodes, at);
    FOR_EACH (next, at->successors)
        if (!segment_at(all, *next)) collect(all, into, *next, seen);
}

static void fill(const segmentation *all, segment *made) {
    collect(all, made, made->head, &(value_map){0});
    for (node *at = made->head; at && !at->is_apart; at = next_in_spine(at)) {
        if (made->spine.count && segment_at(all, at)) {
            APPEND(made->exits, at);
            return;
        }
        APPEND(made->spine, at);
        if (!made->guard.test) made->guard = find_guard(all->known, at);
        if (branches_as_group(at)) {
            made->exits = at->successors;
            return;
        }
    }
}

// `cuts` holds the instructions that a segment must start with.
static void find_segments(segmentation *all, const value_map *cuts) {
    node_list nodes = all->known->nodes;
    unsigned *ways_in = NEW_ARRAY(unsigned, nodes.count);
    enum { MANY = 2 };
    ways_in[0] = MANY;
    FOR_EACH (each, nodes) {
        node *at = *each;
        if (at->is_apart) continue;
        if (map_get(cuts, LLVMGetFirstInstruction(at->block))) ways_in[at->number] = MANY;
        if (branches_as_group(at))
            FOR_EACH (next, at->successors) ways_in[(*next)->number] = MANY;
        else if (next_in_spine(at))
            ways_in[next_in_spine(at)->number] += at->barrier ? MANY : 1;
    }
    all->segments.count = 0;
    all->segment_of_head = (value_map){0};
    FOR_EACH (each, nodes)
        if (ways_in[(*each)->number] >= MANY) APPEND(all->segments, (segment){.head = *each});
    FOR_EACH (each, all->segments) map_put(&all->segment_of_head, each->head->branch, each);
    FOR_EACH (each, all->segments) fill(all, each);
}

// What the items have done so far in a segment. Its uniform instructions run before all that.
typedef struct {
    LIST(memory) written;
    bool may_have_stopped, has_work;
} history;

static void note(history *so_far, const uniformity *known, LLVMValueRef instruction) {
    if (!is_varying(known, instruction) || LLVMIsAPHINode(instruction) || is_cheap(known, instruction)) return;
    so_far->has_work = true;
    if (only_computes_value(instruction) || is_plain_load(instruction)) return;
    bool is_access = LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction);
    bool is_relaxed = is_access && LLVMGetOrdering(instruction) <= LLVMAtomicOrderingMonotonic;
    APPEND(so_far->written, is_relaxed ? memory_of(address_in(instruction)) : (memory){0});
}

static void note_region(history *so_far, const uniformity *known, const node *from, value_map *seen) {
    FOR_EACH (each, from->successors) {
        const node *at = *each;
        if (!at->is_apart || map_get(seen, at->branch)) continue;
        map_put(seen, at->branch, at->branch);
        so_far->may_have_stopped |= !at->can_return;
        if (!at->can_return) continue;
        FOR_EACH_IN_BLOCK (instruction, at->block) note(so_far, known, instruction);
        note_region(so_far, known, at, seen);
    }
}

static bool must_wait(const history *so_far, LLVMValueRef uniform) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(uniform);
    if (opcode != LLVMLoad)
        return so_far->may_have_stopped && ((opcode >= LLVMUDiv && opcode <= LLVMSRem) ||
                                            (opcode == LLVMCall && !LLVMIsDeclaration(callee_of(uniform))));
    memory read = memory_of(address_in(uniform));
    FOR_EACH (each, so_far->written)
        if (may_overlap(*each, read)) return true;
    return so_far->may_have_stopped && !(read.kind == CONSTANT_MEMORY && is_at_fixed_offset(address_in(uniform)));
}

// A guard that only decides whether work is done gets a segment of its own, so that the work around it stays whole.
static bool stands_alone(const uniformity *known, const node *at) {
    return !known->items_may_wait && find_guard(known, at).test && !at->join->is_apart && at->join->is_join &&
           !LLVMIsAPHINode(LLVMGetFirstInstruction(at->join->block)) && at->successors.items[0]->can_return &&
           at->successors.items[1]->can_return;
}

static void find_cuts(const uniformity *known, const segment *in, value_list *cuts) {
    history so_far = {0};
    bool follows_guard = false;
    FOR_EACH (each, in->spine) {
        const node *at = *each;
        FOR_EACH_IN_BLOCK (instruction, at->block) {
            if (instruction == at->barrier) break;
            bool needs_cut;
            if (instruction == at->branch)
                needs_cut = at->diverges && (follows_guard || (so_far.has_work && stands_alone(known, at)));
            else if (is_varying(known, instruction))
                needs_cut = follows_guard && !is_cheap(known, instruction);
            else
                needs_cut = must_wait(&so_far, instruction);
            if (needs_cut) {
                APPEND(*cuts, instruction);
                so_far = (history){0}, follows_guard = false;
            }
            note(&so_far, known, instruction);
        }
        if (!branches_as_group(at)) note_region(&so_far, known, at, &(value_map){0});
        follows_guard |= stands_alone(known, at);
    }
}

segmentation cut_into_segments(const kernel *of) {
    segmentation all = {0};
    run_function_passes(of->item, "lower-switch");
    normalize(of->item);
    all.known = analyze_uniformity(of, NULL);
    if (!all.known) {
        funnel made = funnel_barriers(of->item);
        all.funnel_branch = made.onward, all.funnel_places = made.places;
        normalize(of->item);
        all.known = analyze_uniformity(of, all.funnel_branch);
    }
    if (hoist_invariants(all.known)) all.known = analyze_uniformity(of, all.funnel_branch);
    for (int i = 0; i < MOST_GATHERED_LOOPS && gather_loop(all.known); i++) {
        normalize(of->item);
        all.known = analyze_uniformity(of, all.funnel_branch);
        if (hoist_invariants(all.known)) all.known = analyze_uniformity(of, all.funnel_branch);
    }
    if (separate_counters(all.known)) all.known = analyze_uniformity(of, all.funnel_branch);

    value_map cut_before = {0};
    value_list cuts = {0};
    find_segments(&all, &cut_before);
    FOR_EACH (each, all.segments) find_cuts(all.known, each, &cuts);
    FOR_EACH (each, cuts) {
        split_before(*each);
        map_put(&cut_before, *each, *each);
    }
    all.known = analyze_uniformity(of, all.funnel_branch);
    find_segments(&all, &cut_before);
    find_live_values(&all);
    return all;
}
