#include "compiler/targets/reductions/reductions.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_frames.h"
#include "compiler/ir/flow.h"
#include "compiler/markers.h"
#include "compiler/passes/debugging.h"

#include <heddle/reduction.h>

LLVMBasicBlockRef begin_if(LLVMValueRef condition) {
    LLVMBasicBlockRef after = new_block("");
    continue_if(condition, after);
    return after;
}

void end_if(LLVMBasicBlockRef after) {
    LLVMBuildBr(ir.builder, after);
    LLVMMoveBasicBlockAfter(after, LLVMGetInsertBlock(ir.builder));
    move_to(after);
}

LLVMValueRef read_counter(LLVMValueRef counter) { return load_at(ir.i64, counter, 0, sizeof(uint64_t)); }
void set_counter(LLVMValueRef counter, LLVMValueRef value) { store_at(value, counter, 0, sizeof(uint64_t)); }

LLVMValueRef add_counter(LLVMValueRef first_value) {
    LLVMValueRef counter = add_slot(sizeof(uint64_t), sizeof(uint64_t));
    set_counter(counter, first_value);
    return counter;
}

// A range of one row never divides.
void locate_pack(const kernel *of, LLVMValueRef block, LLVMValueRef number, LLVMValueRef row_packs,
                 LLVMValueRef place[3]) {
    LLVMValueRef found[] = {add_counter(number), add_counter(int64(0)), add_counter(int64(0))};
    for (unsigned d = 0; d < 2; d++) {
        LLVMValueRef size = d ? load_item_range(of, block, d) : row_packs, index = read_counter(found[d]);
        LLVMBasicBlockRef within = begin_if(compare(index, LLVMIntUGE, size));
        LLVMValueRef beyond = LLVMBuildUDiv(ir.builder, index, size, "");
        set_counter(found[d], subtract(index, multiply(beyond, size)));
        set_counter(found[d + 1], beyond);
        end_if(within);
    }
    for (unsigned d = 0; d < 3; d++) place[d] = read_counter(found[d]);
}

// An item whose assertion fails stores no part.
void run_item(const kernel *of, LLVMValueRef *arguments, record total) {
    record part = {of->small_bytes ? add_slot(of->small_bytes, of->record_alignment) : total.small, total.arrays};
    clear_record(of, part, SMALL_ONES, FOR_ITEM);
    call(of->item, VALUES(arguments[ITEM_BLOCK], arguments[ITEM_X], arguments[ITEM_Y], arguments[ITEM_Z], part.small,
                          part.arrays));
    combine_records(of, total, part, SMALL_ONES);
}

static LLVMValueRef ask(const char *marker, unsigned dimension) {
    return call_marker(marker, ir.i64, VALUES(int32(dimension)));
}

// An empty range comes as one group that runs no item.
static void reduce_groups(const kernel *of, LLVMValueRef *arguments, reduction_style style, record total) {
    team items = {arguments[ITEM_BLOCK], int64(0), int64(1), style.subgroup_size};
    LLVMBasicBlockRef after = begin_if(compare(LOAD_PLAN(ir.i64, of, items.block, count), LLVMIntNE, int64(0)));
    run_item(of, arguments, total);
    end_if(after);

    LLVMValueRef number = int64(0), groups = int64(1);
    for (unsigned d = 3; d-- > 0;) {
        LLVMValueRef size = ask(LOCAL_SIZE_FUNCTION, d), count = load_range_size(items.block, d);
        items.index = add(multiply(items.index, size), arguments[ITEM_X + d]);
        items.count = multiply(items.count, size);
        number = add(multiply(number, count), ask(GROUP_ID_FUNCTION, d));
        groups = multiply(groups, count);
    }
    finish_reduction(of, &items, number, groups, total);
}

static void reduce_range(kernel *of, LLVMValueRef *arguments, reduction_style style, record total) {
    team items = {.block = arguments[ITEM_BLOCK], .subgroup_size = style.subgroup_size};
    LLVMValueRef chunk = arguments[ITEM_X];
    if (style.is_cpu) {
        run_cpu_chunk(of, items.block, chunk, total);
    } else {
        items.index = arguments[ITEM_X];
        items.count = style.subgroup_size > 1 ? int64(HD_GROUP_THREADS) : ask(LOCAL_SIZE_FUNCTION, 0);
        chunk = ask(GROUP_ID_FUNCTION, 0);
        run_gpu_chunk(of, &items, chunk, total);
        of->uses |= HD_USES_GROUPS;
        of->group_limit = HD_GROUP_THREADS;
    }
    finish_reduction(of, &items, chunk, load_range_size(items.block, 0), total);
}

static void make_inlinable(LLVMValueRef function) {
    remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    force_inline(function);
}

// Code that is inlined at a call with no location would keep scopes that its new function lacks.
void locate_combining_calls(const kernel *of, LLVMValueRef function, LLVMMetadataRef subprogram) {
    FOR_EACH (each, of->reductions) {
        value_list calls = each->combine && subprogram ? users_of(each->combine) : (value_list){0};
        FOR_EACH (made, calls)
            if (LLVMIsACallInst(*made) && function_of(*made) == function)
                LLVMInstructionSetDebugLoc(*made, location_at(LLVMDISubprogramGetLine(subprogram), subprogram));
    }
}

static void replace_item(LLVMModuleRef module, kernel *of, reduction_style style) {
    LLVMValueRef old = of->item, arguments[ITEM_PARAMETERS];
    LLVMMetadataRef subprogram = LLVMGetSubprogram(old);
    remove_attribute(old, 1 + ITEM_BLOCK, "noalias");
    make_inlinable(old);
    FOR_EACH (each, of->reductions)
        if (each->combine) make_inlinable(each->combine);

    LLVMValueRef item = begin_item(module, of, ITEM_PARAMETERS);
    LLVMGetParams(item, arguments);
    record total = add_record(of);
    clear_record(of, total, ALL_OF_THEM, FOR_TOTAL);
    if (of->is_chunked)
        reduce_range(of, arguments, style, total);
    else
        reduce_groups(of, arguments, style, total);
    LLVMBuildRetVoid(ir.builder);
    if (uses_groups(of)) add_attribute(item, LLVMAttributeFunctionIndex, "convergent", 0);

    locate_combining_calls(of, item, subprogram);
    run_passes(module, "always-inline", NULL);
    LLVMDeleteFunction(old);
    of->item = item;
    LLVMSetSubprogram(item, subprogram);
    settle_locations(item);
    if (!runs_serially()) run_function_passes(item, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,sroa");
}

void lower_reductions(LLVMModuleRef module, kernel_list kernels, reduction_style style) {
    bool has_any = false;
    FOR_EACH (of, kernels) {
        has_any |= of->reductions.count > 0;
        if (of->reductions.count) replace_item(module, of, style);
    }
    if (!has_any) return;
    FOR_EACH (of, kernels)
        FOR_EACH (each, of->reductions)
            if (each->combine) make_internal(each->combine), make_internal(each->identity);
    run_passes(module, "globaldce", NULL);
    verify_module(module, "reductions");
}
