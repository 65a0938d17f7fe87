#pragma once

#include "compiler/ir/ir.h"

// For an optimised entry point. Gives the `omitted_words` of its traits.
uint32_t shorten_block(LLVMValueRef entry, uint32_t block_bytes);
