// What debug information knows and the IR has lost: C types, and places in the source.
#pragma once

#include "compiler/ir/ir.h"

typedef LIST(LLVMMetadataRef) metadata_list;
typedef LIST(uint32_t) offset_list;

// The result type and then the parameters' types. NULL is void.
metadata_list function_types(LLVMMetadataRef subprogram);
const char *subprogram_name(LLVMMetadataRef subprogram);
LLVMMetadataRef subprogram_around(LLVMMetadataRef scope);

const char *spell_type(LLVMMetadataRef type);
uint64_t type_bytes(LLVMMetadataRef type);

// Text that is equal for types that are laid out and read alike. It covers what a pointer points to, one level deep.
const char *describe_layout(LLVMMetadataRef type);

// Adds the offset of each pointer in a value of this type. A union's are left out: they may hold something else.
void find_pointers(LLVMMetadataRef type, uint32_t offset, offset_list *offsets);

// "file:line" of a function, or "file:line:column" of an instruction.
const char *place_of(LLVMValueRef value);

// One step in a chain of calls.
typedef struct {
    const char *function, *place;
} source_frame;
typedef LIST(source_frame) frame_list;

// Adds the instruction's own frame, and then those of the calls that it was inlined into.
void add_frames(LLVMValueRef instruction, frame_list *frames);

// Prints a diagnostic in clang's form. The process will fail at the next stop_on_errors.
PRINTF_LIKE(2) void error_at(const char *place, const char *pattern, ...);
PRINTF_LIKE(2) void note_at(const char *place, const char *pattern, ...);
void stop_on_errors(void);
