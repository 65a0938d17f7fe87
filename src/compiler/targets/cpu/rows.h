// The frame of an entry point: a walk over the rows of its span of items, or of groups.
#pragma once

#include "compiler/passes/passes.h"

// The part of one row that an entry point's span covers.
typedef struct {
    LLVMValueRef block, y, z;
    LLVMValueRef first, end; // in x
    LLVMValueRef number;     // of the item at x = 0

    LLVMValueRef entry_end;
    LLVMBasicBlockRef head;
} row_walk;

LLVMValueRef begin_cpu_entry(const kernel *of, hd_entry_kind kind);

// What is built between the two runs for each row. The span is not empty.
row_walk begin_rows(LLVMValueRef entry);
void end_rows(const row_walk *row);
