// A pack's branches, and the values that cross them.
#include "compiler/ir/build.h"
#include "compiler/ir/edges.h"
#include "compiler/passes/item_copies.h"
#include "compiler/passes/lockstep/pack.h"

// The phis that stand for one value of the item.
typedef struct {
    LLVMValueRef original, vector;
    value_list lanes; // one for all, if the value is the same in all; none if the vector does
} joined;

static joined *begin_phis(const pack *of, LLVMValueRef original) {
    joined *phis = NEW_ARRAY(joined, 1);
    phis->original = original;
    bool differs = varies(of->plan->analysis, original);
    if (differs && of->how.computes_in_vectors && is_lane(&of->values, original))
        phis->vector = LLVMBuildPhi(ir.builder, LLVMVectorType(LLVMTypeOf(original), of->how.lanes), "");
    if (phis->vector && !progression_of(of->plan->analysis, original).is_linear) return phis;
    for (unsigned lane = 0; lane < (differs ? of->how.lanes : 1); lane++)
        APPEND(phis->lanes, LLVMBuildPhi(ir.builder, LLVMTypeOf(original), ""));
    return phis;
}

// For an edge from the builder's block.
static void feed(const pack *of, const joined *phis, LLVMValueRef value) {
    LLVMBasicBlockRef from = LLVMGetInsertBlock(ir.builder);
    if (phis->vector) LLVMAddIncoming(phis->vector, (LLVMValueRef[]){vector_of(&of->values, value)}, &from, 1);
    for (size_t lane = 0; lane < phis->lanes.count; lane++)
        LLVMAddIncoming(phis->lanes.items[lane], (LLVMValueRef[]){copy_of(&of->values.lanes[lane], value)}, &from, 1);
}

static void adopt(pack *into, const joined *phis) {
    if (phis->vector)
        set_vector(&into->values, phis->original, phis->vector);
    else
        map_put(&into->values.vectors, phis->original, NULL);
    for (unsigned lane = 0; phis->lanes.count && lane < into->how.lanes; lane++)
        map_put(&into->values.lanes[lane], phis->original, phis->lanes.items[lane % phis->lanes.count]);
}

static LLVMValueRef holds_in_any_lane(const pack *of, LLVMValueRef condition, bool is_negated) {
    LLVMValueRef vector = map_get(&of->values.vectors, condition), any = LLVMConstNull(ir.i1);
    if (vector) {
        LLVMValueRef bits = LLVMBuildBitCast(ir.builder, vector, integer_type(of->how.lanes), "");
        return compare(bits, LLVMIntNE, like(bits, is_negated ? -1 : 0));
    }
    for (unsigned lane = 0; lane < of->how.lanes; lane++) {
        LLVMValueRef copy = copy_of(&of->values.lanes[lane], condition);
        any = either(any, is_negated ? LLVMBuildNot(ir.builder, copy, "") : copy);
    }
    return any;
}

static void copy_steps(pack *into, LLVMBasicBlockRef block, LLVMValueRef mask) {
    for (LLVMValueRef each = first_after_phis(block); !LLVMIsATerminatorInst(each); each = LLVMGetNextInstruction(each))
        if (!is_annotation(each)) copy_step(into, each, mask);
}

static bool outlives_block(LLVMValueRef instruction) {
    value_list users = users_of(instruction);
    FOR_EACH (each, users)
        if (LLVMGetInstructionParent(*each) != LLVMGetInstructionParent(instruction) || LLVMIsATerminatorInst(*each))
            return true;
    return false;
}

// It is passed over if no lane is in it.
static void copy_masked_block(pack *into, LLVMBasicBlockRef block, LLVMValueRef mask) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder), after = new_block("");
    LIST(joined *) results = {0};
    move_to(after);
    for (LLVMValueRef each = first_after_phis(block); each; each = LLVMGetNextInstruction(each))
        if (outlives_block(each)) APPEND(results, begin_phis(into, each));
    move_to(before);
    FOR_EACH (each, results) feed(into, *each, LLVMConstNull(LLVMTypeOf((*each)->original)));
    continue_if(holds_in_any_lane(into, mask, false), after);
    copy_steps(into, block, mask);
    FOR_EACH (each, results) feed(into, *each, (*each)->original);
    LLVMBuildBr(ir.builder, after);
    move_to(after);
    FOR_EACH (each, results) adopt(into, *each);
}

// Masks and choices are first written for one item, in a block that is then thrown away, and copied from there.
typedef struct {
    pack *into;
    value_map phis; // of the stages' blocks
    LLVMBasicBlockRef drafts, resumed;
    LLVMValueRef last_draft;
} walk;

static void begin_drafts(walk *on) {
    on->resumed = LLVMGetInsertBlock(ir.builder);
    on->last_draft = LLVMGetLastInstruction(on->drafts);
    move_to(on->drafts);
}

static void copy_drafts(const walk *on) {
    move_to(on->resumed);
    pack_values *values = &on->into->values;
    for (LLVMValueRef each = on->last_draft ? LLVMGetNextInstruction(on->last_draft)
                                            : LLVMGetFirstInstruction(on->drafts);
         each; each = LLVMGetNextInstruction(each)) {
        if (on->into->how.computes_in_vectors && widen(values, each)) continue;
        for (unsigned lane = 0; lane < values->count; lane++) copy_instruction(&values->lanes[lane], each);
    }
}

// The phi's value by whichever of the edges is taken.
static LLVMValueRef choose_incoming(walk *on, edge_list edges, LLVMValueRef phi) {
    begin_drafts(on);
    LLVMValueRef chosen = NULL;
    FOR_EACH (each, edges) {
        if (each->to != LLVMGetInstructionParent(phi)) continue;
        LLVMValueRef value = incoming_value(phi, each->from);
        chosen = chosen ? choose(each->is_taken, value, chosen) : value;
    }
    copy_drafts(on);
    return chosen;
}

static void rename_value(pack_values *values, LLVMValueRef name, LLVMValueRef value) {
    map_put(&values->vectors, name, map_get(&values->vectors, value));
    for (unsigned lane = 0; lane < values->count; lane++)
        map_put(&values->lanes[lane], name, copy_of(&values->lanes[lane], value));
}

static void copy_up_to_join(walk *on, const stage *at) {
    edge_list edges = {0};
    block_list blocks = blocks_of(at);
    FOR_EACH (block, blocks) {
        begin_drafts(on);
        LLVMValueRef mask = is_entered(edges, NULL, *block);
        copy_drafts(on);
        if (*block != at->block) {
            FOR_EACH_PHI (phi, *block) rename_value(&on->into->values, phi, choose_incoming(on, edges, phi));
            copy_masked_block(on->into, *block, mask);
        }
        begin_drafts(on);
        note_edges(&edges, LLVMGetBasicBlockTerminator(*block), mask);
        copy_drafts(on);
    }
    FOR_EACH_PHI (phi, at->next) feed(on->into, map_get(&on->phis, phi), choose_incoming(on, edges, phi));
}

static void feed_edge(const walk *on, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    FOR_EACH_PHI (phi, to) feed(on->into, map_get(&on->phis, phi), incoming_value(phi, from));
}

// Lane 0 also has the copies of the blocks.
static LLVMBasicBlockRef copy_of_block(const pack *of, LLVMBasicBlockRef block) {
    return LLVMValueAsBasicBlock(copy_of(&of->values.lanes[0], LLVMBasicBlockAsValue(block)));
}

static void leave_stage(walk *on, const stage *at) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(at->block);
    if (LLVMIsAReturnInst(end)) {
        LLVMBuildRet(ir.builder, LLVMConstInt(ir.i1, 1, false));
        return;
    }
    if (at->at_branch == TOGETHER) {
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) feed_edge(on, at->block, LLVMGetSuccessor(end, i));
        copy_instruction(&on->into->values.lanes[0], end);
        return;
    }
    if (at->at_branch == GUARDED) {
        LLVMValueRef leaves = holds_in_any_lane(on->into, LLVMGetCondition(end), LLVMGetSuccessor(end, 0) == at->next);
        continue_if(LLVMBuildNot(ir.builder, leaves, ""), on->into->give_up);
        feed_edge(on, at->block, at->next);
    } else {
        copy_up_to_join(on, at);
    }
    LLVMBuildBr(ir.builder, copy_of_block(on->into, at->next));
}

void copy_stages(pack *into) {
    walk on = {into, .drafts = new_block("drafts")};
    FOR_EACH (at, into->plan->stages) {
        if (at > into->plan->stages.items) move_to(new_block(""));
        map_put(&into->values.lanes[0], LLVMBasicBlockAsValue(at->block),
                LLVMBasicBlockAsValue(LLVMGetInsertBlock(ir.builder)));
        FOR_EACH_PHI (phi, at->block) map_put(&on.phis, phi, begin_phis(into, phi));
    }
    FOR_EACH (at, into->plan->stages) {
        move_to(copy_of_block(into, at->block));
        FOR_EACH_PHI (phi, at->block) adopt(into, map_get(&on.phis, phi));
        copy_steps(into, at->block, NULL);
        leave_stage(&on, at);
    }
    LLVMDeleteBasicBlock(on.drafts);
}
