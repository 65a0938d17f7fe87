// Finds the uniform parts of varying values, so that addresses stay cheap and are seen to be adjacent.
#pragma once

#include "compiler/targets/cpu/groups/segments.h"

// A phi that has a cheap start, and grows by a uniform step in each round of its loop.
typedef struct {
    LLVMValueRef phi; // NULL if it is none
    LLVMValueRef start, next, step;
    LLVMBasicBlockRef before, latch;
} counter;

counter counter_of(const uniformity *known, LLVMValueRef phi);

// With its start plus the sum of its steps so far, which may be in a stack slot.
void replace_counter(const counter *of, LLVMValueRef distance);

// Each is true if it changed anything; then the analysis is out of date.

// Replaces the varying counters of the loops that the group runs in step.
bool separate_counters(const uniformity *known);

// Moves arithmetic on uniform values out of the places where items are apart.
bool hoist_invariants(const uniformity *known);

// Where items go through a loop apart, and neighbours touch neighbouring memory in each round, has the group go through
// it in step, until the last item is done. It takes one such loop.
bool gather_loop(const uniformity *known);
