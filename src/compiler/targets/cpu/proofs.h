// Takes tests of indices, as of hd_at and assert, out of the loop over the items. What holds at both ends of a row
// holds between them, if it compares numbers that advance evenly.
#pragma once

#include "compiler/targets/cpu/rows.h"

// Both are NULL if the item has no such test.
typedef struct {
    LLVMValueRef holds;       // i1 (block, first, last, y, z): all of these items pass
    LLVMValueRef tested_item; // the item as it was
} proof;

// Removes those tests from the item.
proof prove_tests(const kernel *of);

// What is built between the two may call the item, for the part of the row that the first gives. That may be empty.
// They run the rest of the row.
row_walk begin_proven_part(proof by, const row_walk *row);
void end_proven_part(proof by, const row_walk *row, const row_walk *part);
