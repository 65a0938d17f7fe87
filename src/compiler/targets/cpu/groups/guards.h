// Tests such as `hd_local_id(0) < n`, which hold for a run of a row's items. A loop for each run needs no mask, and
// one with nothing to do goes away.
#pragma once

#include "compiler/targets/cpu/groups/uniformity.h"

typedef struct {
    LLVMValueRef test;         // NULL if there is none
    LLVMValueRef index, bound; // the first grows by one from item to item, and the second is uniform
    LLVMIntPredicate predicate;
} guard;

guard guard_in(const uniformity *known, LLVMValueRef test);
guard find_guard(const uniformity *known, const node *at);

typedef struct {
    LLVMValueRef end; // of the run, which starts where the one before ends
    bool holds;
} item_run;
typedef LIST(item_run) run_list;

// Whether it is the index in dimension 0 itself, and so cannot wrap.
bool is_plain_index(const uniformity *known, LLVMValueRef value);

// What a 64-bit value takes its lower half from, where it only extends that; or else the value. The optimiser writes
// (unsigned)i as a mask, and (int)i as two shifts.
LLVMValueRef before_widening(LLVMValueRef value);

// Whether it compares the item's index in the whole range with a bound, and so holds for whole groups but the last.
bool is_edge_of_range(const guard *test);

// An index may have passed through 32 bits, with or without a sign. It is sure to grow evenly for this many items.
LLVMValueRef items_before_wrap(LLVMValueRef first_index);

// Builds the runs of so many items, from the values of the guard's index at the first and of its bound.
run_list split_items(const guard *by, LLVMValueRef first_index, LLVMValueRef bound, LLVMValueRef count);
