// Where the pointers in one kernel, and in all that it calls, may point. The order of instructions plays no part, but
// the fields of structs and the elements of arrays are told apart.
#pragma once

#include "compiler/ir/ir.h"

typedef struct {
    value_list reached; // the kernel, and each defined function that it may call
    value_map values, contents, results;
    bool has_grown;
} pointer_targets;

pointer_targets *find_pointer_targets(LLVMValueRef kernel_function);

// What a value may be the address of.
typedef struct {
    value_list functions;
    bool has_table; // an object with a function's address in it
    bool has_host;  // anything that came from the host, or from memory that the host can write
} target_set;
target_set targets_of(pointer_targets *known, LLVMValueRef value);

// The functions that a call may reach. Those that its arguments do not fit are left out.
value_list callees_of(pointer_targets *known, LLVMValueRef call);

// Whether the instruction may put a function's address into memory that the host can read.
bool hands_out_function(pointer_targets *known, LLVMValueRef instruction);
