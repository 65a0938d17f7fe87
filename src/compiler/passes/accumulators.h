// Code that starts and combines the accumulators of reductions. Each function builds at the builder's position.
#pragma once

#include "compiler/passes/reductions.h"

// An item's float sum starts at -0.0, which adding leaves no trace of. A total starts at 0.0, as C's loops do.
typedef enum { FOR_ITEM, FOR_TOTAL } start_kind;

// Of one element.
void combine_elements(const reduction *of, LLVMValueRef into, LLVMValueRef from);

// These take all of them, in a loop if the array is large.
void clear_accumulator(const reduction *of, LLVMValueRef place, start_kind kind);
void copy_accumulator(const reduction *of, LLVMValueRef to, LLVMValueRef from);

// A slot at the start of the builder's function.
LLVMValueRef add_slot(uint64_t bytes, unsigned alignment);

// All of a kernel's accumulators. On a stack the two parts have separate slots, so that the first can be in registers.
typedef struct {
    LLVMValueRef small, arrays;
} record;
typedef enum { SMALL_ONES = 1, LARGE_ONES = 2, ALL_OF_THEM = 3 } record_part;

record add_record(const kernel *of);
record record_at(const kernel *of, LLVMValueRef memory);
LLVMValueRef place_in(const kernel *of, record in, const reduction *which);

void clear_record(const kernel *of, record it, record_part part, start_kind kind);
void combine_records(const kernel *of, record into, record from, record_part part);
void copy_record(const kernel *of, record to, record from, record_part part);

// The scalars that make up the small accumulators.
typedef struct {
    LLVMTypeRef type;
    uint32_t offset, bytes; // in a record
} record_field;
typedef LIST(record_field) record_fields;

record_fields small_fields(const kernel *of);
