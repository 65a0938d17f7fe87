// Inline assembly, and the intrinsics of one kind of GPU. The front end has read both as x86's.
#pragma once

#include "compiler/ir/ir.h"
#include "image/architectures.h"

bool is_target_code(LLVMValueRef instruction);
value_list target_code_in(LLVMModuleRef module);

// Assembly without an instruction belongs to the GPU whose pass this is.
hd_family_id owner_of_target_code(LLVMValueRef call, hd_family_id pass);

// The first word of each instruction or directive in the text of an assembly statement.
strings mnemonics_in(const char *text);

// Each gives NULL, or what completes "kernel 'name' ...". Arguments can be judged only after inlining.
const char *complain_of_declaration(LLVMValueRef intrinsic_call);
const char *complain_of_arguments(LLVMValueRef call);

// It may speak to other lanes, so the optimiser must not change which of them run it together.
void make_target_code_convergent(LLVMModuleRef module);
