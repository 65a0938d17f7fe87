// A GPU's inline assembly and intrinsics.
#pragma once

#include "compiler/passes/passes.h"

// One kind of operand.
typedef struct {
    const char *letter;    // as users and the code generator spell it
    const char *disguises; // as it comes from the x86 front end: see driver/gpu_assembly.c
    unsigned bits;         // 0 for any; 1 for a predicate
} operand_kind;

// Undoes what the front end did to each statement's text and constraints. The list ends with an empty kind.
void restore_assembly(LLVMModuleRef module, const operand_kind *kinds);

// If it cannot translate the module, it ends its process. An assembler's reason follows REASON_MARK in that error.
#define REASON_MARK "   : " // as ptxas writes it
typedef void translator(LLVMModuleRef module, void *context);

// Translates the calls alone, in a process of its own. NULL if that works; else the assembler's message, or "".
const char *try_target_code(value_list calls, translator *translate, void *context);

// For calls that do not translate: finds the first that is at fault, and stops the build at its line. It returns if
// the fault is not theirs.
void refuse_first_failure(value_list calls, translator *translate, void *context, const hd_architecture *architecture);
