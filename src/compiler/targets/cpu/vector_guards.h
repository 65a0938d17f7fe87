// Vector forms of the guards of guard_rare_calls.h. One tests all its lanes at once, and calls the RARE function for
// each that needs it.
#pragma once

#include "compiler/ir/ir.h"

// Declares them to the vectorisers, in every width.
void offer_vector_guards(LLVMModuleRef module);

// Writes those that were taken, and inlines all guards.
void finish_vector_guards(LLVMModuleRef module);
