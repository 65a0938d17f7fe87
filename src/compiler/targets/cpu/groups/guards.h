// Tests such as `hd_local_id(0) < n`, which hold for a run of a row's items. A loop for each run needs no mask, and
// one with nothing to do goes away.
#pragma once

#include "compiler/targets/cpu/groups/uniformity.h"

typedef struct {
    LLVMValueRef test;         // NULL if there is none
    LLVMValueRef index, bound; // the first grows by one from item to item, and the second is uniform
    LLVMIntPredicate predicate;
} guard;

guard find_guard(const uniformity *known, const node *at);

typedef struct {
    LLVMValueRef end; // of the run, which starts where the one before ends
    bool holds;
} item_run;
typedef LIST(item_run) run_list;

// Builds the runs of a row, from the values of the guard's index at its first item and of its bound.
run_list split_row(const guard *by, LLVMValueRef first_index, LLVMValueRef bound, LLVMValueRef width);
