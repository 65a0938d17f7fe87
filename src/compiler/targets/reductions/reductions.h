// Gives each kernel with reductions a new item of the usual form, which runs the old one and combines the results.
//
// A range is cut into chunks. On the CPU the new item takes a whole chunk; elsewhere a work-group does. Which parts are
// combined with which follows from the range alone, and never from timing or alignment.
#pragma once

#include "compiler/passes/accumulators.h"

typedef struct {
    bool is_cpu;
    unsigned subgroup_size; // 1 where there are no shuffles. Otherwise chunks have groups of HD_GROUP_THREADS
} reduction_style;

void lower_reductions(LLVMModuleRef module, kernel_list kernels, reduction_style style);

// The rest is for this folder. Each builds at the builder's position, in the new item.

// An item's place among those that share a total.
typedef struct {
    LLVMValueRef block;
    LLVMValueRef index, count; // NULL where it is alone
    unsigned subgroup_size;
} team;

// Runs the old item, and combines its part into the total.
void run_item(const kernel *of, LLVMValueRef *arguments, record total);

// Each sets the kernel's `pack_items` and `least_chunk`, before it builds what fills the total.
void run_cpu_chunk(kernel *of, LLVMValueRef block, LLVMValueRef chunk, record total);
void run_gpu_chunk(kernel *of, const team *threads, LLVMValueRef chunk, record total);

// Leaves the team's result in its first item's total.
void combine_in_team(const kernel *of, const team *items, record total);

// Combines the totals of all teams, of which this is the given one, and stores the results.
void finish_reduction(const kernel *of, const team *items, LLVMValueRef number, LLVMValueRef teams, record total);

#define LOAD_PLAN(type, of, block, field) \
    load_at(type, block, plan_offset(of) + offsetof(hd_reduction_plan, field), HD_BLOCK_ALIGNMENT)

// `if (condition) { ... }`, around what is built between the two.
LLVMBasicBlockRef begin_if(LLVMValueRef condition);
void end_if(LLVMBasicBlockRef after);

// Variables that the optimiser puts into registers.
LLVMValueRef add_counter(LLVMValueRef first_value);
LLVMValueRef read_counter(LLVMValueRef counter);
void set_counter(LLVMValueRef counter, LLVMValueRef value);

// Gives the calls of combining functions a place in the kernel, before they are inlined.
void locate_combining_calls(const kernel *of, LLVMValueRef function, LLVMMetadataRef subprogram);

// Where the pack of that number lies, in rows of so many packs.
void locate_pack(const kernel *of, LLVMValueRef block, LLVMValueRef number, LLVMValueRef row_packs,
                 LLVMValueRef place[3]);
