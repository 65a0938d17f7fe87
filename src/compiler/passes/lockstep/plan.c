#include "compiler/passes/lockstep/lockstep.h"

#include "compiler/ir/rare_paths.h"

const memory_access *access_made_by(const lockstep_plan *plan, LLVMValueRef instruction) {
    FOR_EACH (access, plan->analysis->accesses)
        if (access->instruction == instruction) return access;
    return NULL;
}

stream *stream_of(const lockstep_plan *plan, const memory_access *access) {
    FOR_EACH (each, plan->streams)
        if (each->base == access->base) return each;
    return NULL;
}

static int64_t element_start(const memory_access *access) {
    int64_t stride = access->of_base.stride;
    return access->offset - (access->offset % stride + stride) % stride;
}

static void add_to_stream(lockstep_plan *plan, const memory_access *access) {
    if (!access->of_base.is_linear || !access->of_base.stride) return;
    if (!access->of_base.is_pure || access->of_base.stride < 0) {
        plan->has_unaligned_stream = true;
        return;
    }
    if (!stream_of(plan, access))
        APPEND(plan->streams, (stream){access->base, access->of_base, element_start(access), 0, false});
    stream *joined = stream_of(plan, access);
    if (access->is_store && !joined->has_store) joined->aligned_offset = element_start(access);
    joined->has_store |= access->is_store;
    joined->access_count++;
}

// Of a stencil's reads, the one at the written element is the one that will be aligned when that is.
static void align_reads_with_store(lockstep_plan *plan) {
    const stream *written = NULL;
    FOR_EACH (each, plan->streams)
        if (each->has_store && !written) written = each;
    if (!written) return;
    int64_t element = written->aligned_offset / written->of_base.stride;
    FOR_EACH (access, plan->analysis->accesses) {
        stream *read = stream_of(plan, access);
        if (read && !read->has_store && element_start(access) / read->of_base.stride == element)
            read->aligned_offset = element_start(access);
    }
}

static void note_stage(lockstep_plan *plan, const stage *at) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(at->block);
    plan->has_rare_exit |= usual_successor(end) != NULL;
    plan->has_masks |= at->at_branch == MASKED;
    plan->has_loops |= at->is_in_loop;
    plan->is_straight &= !at->is_in_loop && !LLVMIsAPHINode(LLVMGetFirstInstruction(at->block)) &&
                         (at->at_branch == GUARDED || LLVMGetNumSuccessors(end) < 2);
    block_list blocks = blocks_of(at);
    FOR_EACH (each, blocks) analyze_block(plan->analysis, *each);
}

lockstep_plan *plan_lockstep(const kernel *of) {
    lockstep_plan *plan = NEW_ARRAY(lockstep_plan, 1);
    plan->stages = find_stages(of, &plan->analysis);
    plan->is_straight = true;
    FOR_EACH (each, plan->stages) note_stage(plan, each);
    if (!plan->stages.count || plan->analysis->has_other_effects || (of->reductions.count && !plan->is_straight))
        return NULL;
    FOR_EACH (access, plan->analysis->accesses) add_to_stream(plan, access);
    align_reads_with_store(plan);
    return plan;
}
