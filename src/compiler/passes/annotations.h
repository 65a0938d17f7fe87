// The marks that Heddle's macros leave on functions and variables.
#pragma once

#include "compiler/ir/ir.h"

bool is_in_section(LLVMValueRef global, const char *section);

// For each `annotate` attribute of that name on a definition: the struct of its arguments, or NULL if it has none.
value_list annotations_of(LLVMValueRef global, const char *name);
