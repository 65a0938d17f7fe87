// A kernel's reduction parameters, as include/heddle/reduction.h marks them.
//
// An item starts each small reduction from its identity, and stores what it made of that in a record, at ITEM_PARTS. So
// it stays straight code, and a NaN that it stores cannot be lost. Large arrays accumulate in place, at ITEM_ARRAYS.
// targets/reductions/ builds the rest around the item.
#pragma once

#include "compiler/passes/passes.h"

typedef struct {
    unsigned kind; // such as HD_REAL_
    uint32_t bytes, offset;
} number_field;

struct reduction {
    unsigned operation; // such as HD_SUM_
    uint32_t count, element_bytes, alignment;
    number_field value, index;
    LLVMValueRef identity, combine; // of HD_OWN_

    const char *name;
    unsigned parameter; // of the IR function
    bool is_large;
    uint32_t offset; // in a record, where the small ones come first
};

static inline uint32_t reduction_bytes(const reduction *of) { return of->count * of->element_bytes; }

// For find_kernels. The first gives the bytes of the result, or 0 if the IR parameter is an ordinary one.
uint32_t read_reduction(kernel *of, unsigned parameter, const char *name);
void lay_out_reductions(kernel *of);

// Refuses an indexed accumulator, and removes the marks. Gives the kernels, and as more kernels their combining
// functions, for the passes that must see all of a program's code.
kernel_list adopt_reductions(LLVMModuleRef module, kernel_list kernels);

// Keeps the optimiser from dropping the identities and combining functions, which nothing calls yet.
void keep_reductions(kernel_list kernels);

// After make_items.
void check_combining_functions(kernel_list kernels);
