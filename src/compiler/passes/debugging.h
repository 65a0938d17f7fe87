// What the flags for debugging ask of the pass at hand. Without them, an item has no debug information.
#pragma once

#include "compiler/passes/passes.h"

extern struct debugging {
    bool has_lines;
    bool has_variables;
    bool is_stepped;       // nothing is optimised, and each variable has a place in memory
    bool checks_addresses; // with AddressSanitizer
    bool checks_behaviour; // with UndefinedBehaviorSanitizer, whose checks clang has written
} debugging;

// Whether the CPU runs the items strictly one after another, each with its variables on the stack.
static inline bool runs_serially(void) {
    return debugging.is_stepped || debugging.checks_addresses || debugging.checks_behaviour;
}

void choose_debugging(hd_target target);

// Of all functions, when they are to be stepped through: passes and the code generator then leave them as they are.
void forbid_optimization(LLVMModuleRef module);

// Drops what was not asked for. It must wait until no diagnostic needs it.
void trim_debug_info(LLVMModuleRef module);

// Lets a debugger show the item's indices, as arrays named after the functions that give them.
void show_indices(const kernel *of);

// Makes each entry point the caller of the kernel's frame. `subprogram` was the item's, or is NULL.
void describe_entries(LLVMModuleRef module, const hd_kernel_traits *traits, LLVMMetadataRef subprogram);
void describe_gpu_entries(LLVMModuleRef module, kernel_list kernels, const hd_kernel_traits *traits);
