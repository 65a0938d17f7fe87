#include "compiler/targets/cpu/proofs.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/passes/accesses.h"
#include "compiler/passes/item_copies.h"

typedef struct {
    LLVMValueRef condition, usual; // the second is true or false
} test;
typedef LIST(test) test_list;

// A disjoint `or` is an addition only for the items that reach it, and those at the ends may not.
static bool advances_evenly(item_analysis *analysis, LLVMValueRef value, value_map *seen) {
    progression change = progression_of(analysis, value);
    if (!change.is_linear || !change.is_pure) return false;
    if (!varies(analysis, value) || !LLVMIsAInstruction(value) || map_get(seen, value)) return true;
    map_put(seen, value, value);
    if (LLVMGetInstructionOpcode(value) == LLVMOr || LLVMTypeOf(value) == ir.pointer) return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!advances_evenly(analysis, LLVMGetOperand(value, (unsigned)i), seen)) return false;
    return true;
}

static bool is_provable(item_analysis *analysis, LLVMValueRef condition) {
    if (!varies(analysis, condition)) return progression_of(analysis, condition).is_pure;
    if (!LLVMIsAICmpInst(condition) || LLVMGetICmpPredicate(condition) <= LLVMIntNE) return false;
    value_map seen = {0};
    return advances_evenly(analysis, LLVMGetOperand(condition, 0), &seen) &&
           advances_evenly(analysis, LLVMGetOperand(condition, 1), &seen);
}

// The two conditions that must both have the usual value, if it is made of such. `a && b` may be a select.
static bool split(test whole, LLVMValueRef parts[2]) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(whole.condition);
    bool wants_true = !LLVMIsNull(whole.usual);
    unsigned second = opcode == LLVMSelect && !wants_true ? 2 : 1;
    if (opcode == LLVMSelect ? LLVMGetOperand(whole.condition, 3 - second) != LLVMConstNot(whole.usual)
                             : opcode != (wants_true ? LLVMAnd : LLVMOr))
        return false;
    parts[0] = LLVMGetOperand(whole.condition, 0);
    parts[1] = LLVMGetOperand(whole.condition, second);
    return true;
}

static void gather(item_analysis *analysis, test whole, test_list *tests) {
    if (!LLVMIsAInstruction(whole.condition)) return;
    LLVMValueRef parts[2];
    if (is_provable(analysis, whole.condition))
        APPEND(*tests, whole);
    else if (split(whole, parts))
        for (unsigned i = 0; i < 2; i++) gather(analysis, (test){parts[i], whole.usual}, tests);
}

typedef struct {
    item_analysis *analysis;
    value_map ends[2], examined;
    LLVMValueRef steps; // from the first item to the last
    LLVMValueRef holds;
} prover;

static void require(prover *state, LLVMValueRef condition) { state->holds = both(state->holds, condition); }

// In 128 bits, where neither side can wrap.
static void require_stride(prover *state, LLVMValueRef value, bool is_signed) {
    if (!varies(state->analysis, value)) return;
    LLVMValueRef first = resize(evaluate(&state->ends[0], value), 128, is_signed),
                 last = resize(evaluate(&state->ends[1], value), 128, is_signed);
    LLVMValueRef stride = resize(int64(progression_of(state->analysis, value).stride), 128, true);
    require(state, compare(subtract(last, first), LLVMIntEQ, multiply(resize(state->steps, 128, false), stride)));
}

// Where bits are dropped or added, a value jumps if its operand wraps. Each such step is tested by itself, since two
// jumps could cancel at the end.
static void require_no_jump(prover *state, LLVMValueRef value) {
    if (!LLVMIsAInstruction(value) || !progression_of(state->analysis, value).may_wrap ||
        map_get(&state->examined, value))
        return;
    map_put(&state->examined, value, value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++) require_no_jump(state, LLVMGetOperand(value, (unsigned)i));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMMul && opcode != LLVMShl && opcode != LLVMTrunc)
        require_stride(state, value, true);
}

static void require_test(prover *state, test each) {
    for (unsigned end = 0; end < 2; end++)
        require(state, compare(evaluate(&state->ends[end], each.condition), LLVMIntEQ, each.usual));
    for (unsigned i = 0; i < 2 && varies(state->analysis, each.condition); i++) {
        require_no_jump(state, LLVMGetOperand(each.condition, i));
        require_stride(state, LLVMGetOperand(each.condition, i), LLVMGetICmpPredicate(each.condition) >= LLVMIntSGT);
    }
}

static LLVMValueRef build_holds(item_analysis *analysis, test_list tests) {
    enum { BLOCK, FIRST, LAST, Y, Z };
    LLVMValueRef function = begin_function(LLVMGetGlobalParent(analysis->of->item), "hd.holds", ir.i1,
                                           TYPES(ir.pointer, ir.i64, ir.i64, ir.i64, ir.i64));
    force_inline(function);
    prover state = {analysis, .steps = subtract(LLVMGetParam(function, LAST), LLVMGetParam(function, FIRST)),
                    .holds = LLVMConstInt(ir.i1, 1, false)};
    for (unsigned end = 0; end < 2; end++)
        state.ends[end] = item_values(analysis->of, LLVMGetParam(function, BLOCK), LLVMGetParam(function, FIRST + end),
                                      LLVMGetParam(function, Y), LLVMGetParam(function, Z));
    FOR_EACH (each, tests) require_test(&state, *each);
    LLVMBuildRet(ir.builder, state.holds);
    return function;
}

proof prove_tests(const kernel *of) {
    if (of->is_chunked) return (proof){0};
    item_analysis *analysis = analyze_item(of);
    test_list tests = {0};
    FOR_EACH_BLOCK (block, of->item) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (usual_successor(branch))
            gather(analysis,
                   (test){LLVMGetCondition(branch),
                          LLVMConstInt(ir.i1, usual_successor(branch) == LLVMGetSuccessor(branch, 0), false)},
                   &tests);
    }
    if (!tests.count) return (proof){0};

    proof made = {build_holds(analysis, tests), copy_item(of, format("%s_tested", of->signature.name))};
    add_attribute(made.tested_item, LLVMAttributeFunctionIndex, "noinline", 0);
    if (LLVMGetSubprogram(of->item)) describe_like(made.tested_item, LLVMGetSubprogram(of->item));
    FOR_EACH (each, tests) LLVMReplaceAllUsesWith(each->condition, each->usual);
    run_function_passes(of->item, "instsimplify,simplifycfg,adce,simplifycfg");
    return made;
}

static void run_tested(proof by, const row_walk *row, LLVMValueRef first, LLVMValueRef end) {
    counted_loop items = begin_loop(first, end, int64(1));
    call(by.tested_item, VALUES(row->block, items.index, row->y, row->z));
    forbid_unrolling(end_loop(&items));
}

static LLVMValueRef join_two(LLVMValueRef first, LLVMValueRef second, LLVMBasicBlockRef from[2]) {
    LLVMValueRef phi = LLVMBuildPhi(ir.builder, ir.i64, "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){first, second}, from, 2);
    return phi;
}

// Items at a boundary often avoid an access by a branch. So margins of 0, 1, 2, 4 and so on are tried.
row_walk begin_proven_part(proof by, const row_walk *row) {
    row_walk part = *row;
    if (!by.holds) return part;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder), trial = new_block("trial"), wider = new_block("wider"),
                      found = new_block("found");
    LLVMBuildBr(ir.builder, trial);
    move_to(trial);
    LLVMValueRef margin = LLVMBuildPhi(ir.builder, ir.i64, "margin"), first = add(row->first, margin),
                 end = subtract(row->end, margin);
    LLVMBuildCondBr(ir.builder, call(by.holds, VALUES(row->block, first, subtract(end, int64(1)), row->y, row->z)),
                    found, wider);

    move_to(wider);
    LLVMValueRef next = choose(compare(margin, LLVMIntEQ, int64(0)), int64(1), add(margin, margin));
    LLVMAddIncoming(margin, (LLVMValueRef[]){int64(0), next}, (LLVMBasicBlockRef[]){before, wider}, 2);
    forbid_unrolling(LLVMBuildCondBr(ir.builder, compare(add(next, next), LLVMIntULT, subtract(row->end, row->first)),
                                     trial, found));

    move_to(found);
    part.first = join_two(first, row->end, (LLVMBasicBlockRef[]){trial, wider});
    part.end = join_two(end, row->end, (LLVMBasicBlockRef[]){trial, wider});
    run_tested(by, row, row->first, part.first);
    return part;
}

void end_proven_part(proof by, const row_walk *row, const row_walk *part) {
    if (by.holds) run_tested(by, row, part->end, row->end);
}
