// What the passes for printf and assert share.
#pragma once

#include "compiler/passes/passes.h"
#include "image/messages.h"

// Stands in for a failure until items are made, when a helper's arguments are known. It takes the launch's messages,
// which gets its callers inlined. A failed hd_at has a NULL expression, and an assertion's words are 0.
#define ASSERTION_FUNCTION "hd_assertion_" // _Noreturn void(messages, recorder, expression, file, line, words...)
enum { ASSERTION_RECORDER = 1, ASSERTION_EXPRESSION, ASSERTION_FILE, ASSERTION_LINE, ASSERTION_WORDS };
enum { FAULT_WORDS = sizeof(hd_view_fault) / sizeof(uint64_t) };

// The text that a value points to, if the compiler knows it.
const char *constant_text(LLVMValueRef pointer);
LLVMValueRef add_constant_bytes(LLVMModuleRef module, const char *bytes, size_t size);

// Puts the builder before a call, and at its place in the source.
void move_before(LLVMValueRef site);

// These three build at the builder's position, which for the last is before `site`. It gives printf's result.
LLVMValueRef call_messages(void);
void build_refusal(const char *complaint);
LLVMValueRef build_printf(LLVMValueRef site, LLVMValueRef format_text, value_list arguments);

void merge_assertions(const kernel *of);
