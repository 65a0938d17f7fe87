#include "compiler/ir/rare_paths.h"

#include "compiler/ir/build.h"

#include <string.h>

// The optimiser adds up the odds of the branches that it merges. Those of __builtin_expect, 1 to 2000, do not count.
enum { MARKED_ODDS = 1 << 24, RARE_ODDS = 1 << 14 };

static bool is_two_way(LLVMValueRef terminator) {
    return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator);
}

void mark_rare(LLVMBasicBlockRef block) {
    value_list branches = users_of(LLVMBasicBlockAsValue(block));
    FOR_EACH (each, branches) {
        if (!is_two_way(*each)) continue;
        LLVMMetadataRef weights[3] = {LLVMMDStringInContext2(ir.context, "branch_weights", strlen("branch_weights"))};
        for (unsigned i = 0; i < 2; i++)
            weights[1 + i] = LLVMValueAsMetadata(int32(LLVMGetSuccessor(*each, i) == block ? 1 : MARKED_ODDS));
        set_metadata(*each, "prof", LLVMMDNodeInContext2(ir.context, weights, COUNT_OF(weights)));
    }
}

LLVMBasicBlockRef usual_successor(LLVMValueRef terminator) {
    LLVMValueRef weights = is_two_way(terminator) ? metadata_of(terminator, "prof") : NULL;
    if (!weights) return NULL;
    unsigned first = LLVMGetMDNodeNumOperands(weights) - 2;
    for (unsigned i = 0; i < 2; i++)
        if (LLVMConstIntGetZExtValue(LLVMGetOperand(weights, first + i)) >
            RARE_ODDS * LLVMConstIntGetZExtValue(LLVMGetOperand(weights, first + 1 - i)))
            return LLVMGetSuccessor(terminator, i);
    return NULL;
}

bool is_guard(LLVMValueRef function) { return starts_with(name_of(function), GUARD_PREFIX); }

bool calls_guard(LLVMValueRef instruction) { return callee_of(instruction) && is_guard(callee_of(instruction)); }

const char *vector_guard_name(LLVMValueRef guard, unsigned lanes, bool is_masked) {
    return format("hd.vector%u%s.%s", lanes, is_masked ? ".masked" : "", name_of(guard));
}
