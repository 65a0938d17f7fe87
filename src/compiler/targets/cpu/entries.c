#include "compiler/targets/cpu/entries.h"

#include "compiler/ir/build.h"
#include "compiler/passes/debugging.h"
#include "compiler/passes/item_copies.h"
#include "compiler/passes/lockstep/lockstep.h"
#include "compiler/targets/cpu/cache_line.h"
#include "compiler/targets/cpu/divisions.h"
#include "compiler/targets/cpu/groups/entry.h"
#include "compiler/targets/cpu/proofs.h"
#include "compiler/targets/cpu/serial_groups.h"
#include "compiler/targets/cpu/vector_report.h"

#include <llvm-c/DebugInfo.h>

// Beyond this an item is bound by arithmetic and not by memory, or its copies would slow the compile.
enum { MOST_STREAMING_COST = 64, MOST_PACK_COST = 1024, PACK_LANES = 16 };
enum { MOST_VECTOR_COST = 256 }; // of an item whose pack is vector code, and so no longer than it

static LLVMValueRef build_plain_entry(const item_analysis *analysis, proof tests) {
    const kernel *of = analysis->of;
    LLVMValueRef entry = begin_cpu_entry(of, HD_ENTRY_PLAIN);
    row_walk whole = begin_rows(entry), row = begin_proven_part(tests, &whole);
    counted_loop items = begin_loop(row.first, row.end, int64(1));
    LLVMValueRef item_call = call(of->item, VALUES(row.block, items.index, row.y, row.z));
    LLVMValueRef back_branch = end_loop(&items);
    if (!of->is_chunked) mark_item_loop(back_branch, 1);
    end_proven_part(tests, &whole, &row);
    end_rows(&whole);
    LLVMBuildRetVoid(ir.builder);

    // Items share their stack arrays, so those are among the effects that forbid the mark. Without it, the vectoriser
    // proves independence by itself.
    if (!analysis->has_other_effects && !order_may_be_lost(analysis)) mark_parallel(item_call, back_branch);
    return entry;
}

// The vectoriser gives up at an assertion's slow path, which a pack passes with one test, and at the item's own loop.
static bool needs_packs(const lockstep_plan *plan) {
    if (plan->has_loops) return plan->analysis->varying_cost <= MOST_VECTOR_COST && loops_in_vectors(plan);
    return plan->has_rare_exit && plan->is_straight && PACK_LANES * plan->analysis->varying_cost <= MOST_PACK_COST;
}

static LLVMValueRef build_plain_entry_in_packs(const lockstep_plan *plan, proof tests) {
    const kernel *of = plan->analysis->of;
    LLVMValueRef packed = build_packed(plan, (packing){PACK_LANES, .alignment = 1, .computes_in_vectors = true});
    LLVMValueRef entry = begin_cpu_entry(of, HD_ENTRY_PLAIN);
    row_walk whole = begin_rows(entry), row = begin_proven_part(tests, &whole);
    counted_loop packs = begin_loop(row.first, row.end, int64(PACK_LANES));
    LLVMValueRef end = add(packs.index, int64(PACK_LANES));
    LLVMBasicBlockRef one_by_one = new_block("one_by_one");
    continue_if(compare(end, LLVMIntULE, row.end), one_by_one);
    LLVMBuildCondBr(ir.builder, call(packed, VALUES(row.block, packs.index, row.y, row.z)), packs.next, one_by_one);
    move_to(one_by_one);
    counted_loop items = begin_loop(packs.index, lesser(end, row.end), int64(1));
    call(of->item, VALUES(row.block, items.index, row.y, row.z));
    forbid_unrolling(end_loop(&items));
    mark_item_loop(end_loop(&packs), PACK_LANES);
    end_proven_part(tests, &whole, &row);
    end_rows(&whole);
    LLVMBuildRetVoid(ir.builder);
    return entry;
}

static bool is_also_read(const item_analysis *analysis, const memory_access *store) {
    FOR_EACH (access, analysis->accesses)
        if (!access->is_store && array_of(access->base) == array_of(store->base)) return true;
    return false;
}

// Enough lanes to fill whole cache lines, or 0 unless the item only fills arrays that it does not read.
static unsigned streaming_lanes(const lockstep_plan *plan) {
    if (!plan || plan->analysis->varying_cost > MOST_STREAMING_COST) return 0;
    if (plan->has_masks || (plan->has_loops && !needs_packs(plan))) return 0;
    uint64_t lanes = 0;
    FOR_EACH (access, plan->analysis->accesses) {
        if (!access->is_store) continue;
        const stream *along = stream_of(plan, access);
        if (!along || along->access_count > 1 || !is_contiguous(access) || access->offset != along->aligned_offset ||
            access->bytes > 8 || CACHE_LINE % access->bytes || is_also_read(plan->analysis, access))
            return 0;
        if (CACHE_LINE / access->bytes > lanes) lanes = CACHE_LINE / access->bytes;
    }
    return lanes * plan->analysis->varying_cost <= MOST_PACK_COST ? (unsigned)lanes : 0;
}

static void run_plainly(LLVMValueRef plain_entry, const row_walk *row, LLVMValueRef first, LLVMValueRef end) {
    LLVMBasicBlockRef after = new_block("");
    continue_if(compare(first, LLVMIntULT, end), after);
    call(plain_entry, VALUES(row->block, add(row->number, first), add(row->number, end), LLVMConstNull(ir.pointer)));
    LLVMBuildBr(ir.builder, after);
    move_to(after);
}

// A few light items cost less one by one, where they share the packs' addresses, than the plain entry's start does.
static void run_ragged_end(const lockstep_plan *plan, unsigned lanes, LLVMValueRef plain_entry, const row_walk *row,
                           LLVMValueRef first, LLVMValueRef end) {
    enum { MOST_COST_ONE_BY_ONE = 28 };
    if (lanes <= PACK_LANES && plan->analysis->varying_cost <= MOST_COST_ONE_BY_ONE) {
        LLVMValueRef few_end = choose(compare(subtract(end, first), LLVMIntULT, int64(lanes)), end, first);
        counted_loop items = begin_loop(first, few_end, int64(1));
        call(plan->analysis->of->item, VALUES(row->block, items.index, row->y, row->z));
        forbid_unrolling(end_loop(&items));
        first = few_end;
    }
    run_plainly(plain_entry, row, first, end);
}

// No hardware foresees the few lines that are written through the cache, and all later stores would wait behind each.
static void fetch_ragged_end(const lockstep_plan *plan, const row_walk *row, LLVMValueRef x, LLVMValueRef y,
                             LLVMValueRef is_ragged) {
    value_map values = item_values(plan->analysis->of, row->block, x, y, row->z);
    FOR_EACH (each, plan->streams) {
        if (!each->has_store) continue;
        LLVMValueRef line = offset_pointer(evaluate(&values, each->base), int64(each->aligned_offset));
        enum { FOR_WRITING = 1, INTO_ALL_LEVELS = 3, OF_DATA = 1 };
        call_named(
            "llvm.prefetch.p0", ir.void_type,
            VALUES(choose(is_ragged, line, row->block), int32(FOR_WRITING), int32(INTO_ALL_LEVELS), int32(OF_DATA)));
    }
}

// Writes whole lines around the cache, and leaves the ragged ends of each row to the plain entry.
static void build_streaming_entry(const lockstep_plan *plan, unsigned lanes, LLVMValueRef plain_entry, proof tests) {
    packing how = {lanes, CACHE_LINE, .computes_in_vectors = true, .bypasses_cache = true};
    LLVMValueRef find_lead = build_lead_finder(plan, how), packed = build_packed(plan, how);
    row_walk whole = begin_rows(begin_cpu_entry(plan->analysis->of, HD_ENTRY_WIDE)),
             row = begin_proven_part(tests, &whole);

    LLVMValueRef lead = call(find_lead, VALUES(row.block, row.y, row.z));
    LLVMValueRef aligned = add(row.first, both(subtract(lead, row.first), int64(lanes - 1)));
    LLVMValueRef first = choose(compare(lead, LLVMIntSLT, int64(0)), row.end, lesser(aligned, row.end));
    LLVMValueRef end = add(first, both(subtract(row.end, first), int64(-(int64_t)lanes)));

    fetch_ragged_end(plan, &row, end, row.y, compare(end, LLVMIntNE, row.end));
    fetch_ragged_end(plan, &row, row.first, add(row.y, int64(1)), compare(first, LLVMIntNE, row.first));
    run_ragged_end(plan, lanes, plain_entry, &row, row.first, first);
    counted_loop packs = begin_loop(first, end, int64(lanes));
    continue_if(LLVMBuildNot(ir.builder, call(packed, VALUES(row.block, packs.index, row.y, row.z)), ""), packs.next);
    run_plainly(plain_entry, &row, packs.index, add(packs.index, int64(lanes)));
    end_loop(&packs);
    run_ragged_end(plan, lanes, plain_entry, &row, end, row.end);
    end_proven_part(tests, &whole, &row);
    end_rows(&whole);

    // Such stores are not ordered with the ones that tell other threads that the work is done.
    call_named("llvm.x86.sse.sfence", ir.void_type, NULL, 0);
    LLVMBuildRetVoid(ir.builder);
}

// A stencil's accesses to one array move the same memory.
static uint32_t streamed_bytes(const lockstep_plan *plan) {
    uint32_t bytes = 0;
    value_map counted = {0};
    FOR_EACH (each, plan->analysis->accesses) {
        int64_t stride = each->of_base.is_linear ? each->of_base.stride : 0;
        if (stride <= 0 || map_get(&counted, array_of(each->base))) continue;
        bytes += (uint32_t)(stride < CACHE_LINE ? stride : CACHE_LINE);
        map_put(&counted, array_of(each->base), each);
    }
    return bytes;
}

static hd_kernel_traits build_range_entries(const kernel *of) {
    proof tests = prove_tests(of);
    item_analysis *analysis = analyze_item(of);
    hd_kernel_traits traits = common_traits(of);
    traits.item_cost = analysis->has_loops_or_calls ? 0 : analysis->cost;
    const lockstep_plan *plan = plan_lockstep(of);
    if (plan && !plan->has_loops) traits.item_cost = plan->analysis->cost;
    LLVMValueRef plain_entry =
        plan && needs_packs(plan) ? build_plain_entry_in_packs(plan, tests) : build_plain_entry(analysis, tests);

    traits.wide_items = streaming_lanes(plan);
    if (plan && traits.wide_items) {
        build_streaming_entry(plan, traits.wide_items, plain_entry, tests);
        traits.entries[HD_ENTRY_WIDE] = entry_name(of, HD_ENTRY_WIDE);
        traits.item_bytes = streamed_bytes(plan);
    }
    release_item(of);
    return traits;
}

static hd_kernel_traits build_serial_entry(const kernel *of) {
    hd_kernel_traits traits = common_traits(of);
    LLVMValueRef entry = begin_cpu_entry(of, HD_ENTRY_PLAIN), workspace = LLVMGetLastParam(entry);
    LLVMValueRef body = uses_groups(of) ? build_serial_group(of, &traits) : of->item;
    make_internal(body);
    move_to(LLVMGetEntryBasicBlock(entry));
    row_walk row = begin_rows(entry);
    counted_loop span = begin_loop(row.first, row.end, int64(1));
    call(body, (LLVMValueRef[]){row.block, span.index, row.y, row.z, workspace}, LLVMCountParams(body));
    LLVMBasicBlockRef done = new_block("done");
    if (uses_groups(of)) {
        LLVMValueRef missed = load_at(ir.pointer, workspace, offsetof(hd_workspace, missed_barrier), sizeof(void *));
        continue_if(LLVMBuildIsNull(ir.builder, missed, ""), done);
    }
    end_loop(&span);
    end_rows(&row);
    LLVMBuildBr(ir.builder, done);
    move_to(done);
    LLVMBuildRetVoid(ir.builder);
    return traits;
}

static hd_kernel_traits build_entries(const kernel *of) {
    if (runs_serially()) return build_serial_entry(of);
    hide_invariant_quotients(of);
    return uses_groups(of) ? build_cpu_group_entry(of) : build_range_entries(of);
}

hd_kernel_traits build_cpu_entries(const kernel *of) {
    LLVMModuleRef module = LLVMGetGlobalParent(of->item);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(of->item);
    hd_kernel_traits traits = build_entries(of);
    describe_entries(module, &traits, subprogram);
    return traits;
}
