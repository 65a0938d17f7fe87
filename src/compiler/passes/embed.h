// The last steps on a module for the host. Beside embed_container, these build the records of image/abi.h.
#pragma once

#include "compiler/link_markers.h"
#include "compiler/passes/passes.h"

// The two halves of embed_container, for kernels that the link finishes. The object's constructor has the finisher
// fill in its module record.
void embed_unfinished(LLVMModuleRef module, uint32_t kernel_count, uint64_t link_id);
void embed_finisher(LLVMModuleRef module, const hd_container *container);

void embed_bitcode(LLVMModuleRef module, const hd_container *container);

// Declares the HD_CONSTANT variables of the container's images, and gives the array of their addresses.
LLVMValueRef define_variable_addresses(LLVMModuleRef module, const hd_container *container);

// For a symbol that ends in STATIC_ENDING. It is an error if the host has no such variable.
LLVMValueRef find_static_variable(LLVMModuleRef module, const char *symbol);

// Has the runtime told of every HD_CONSTANT variable that the module defines or declares by now.
void embed_variable_list(LLVMModuleRef module);

// What the steps share.
LLVMValueRef constant_struct(LLVMValueRef *fields, unsigned count);
LLVMValueRef constant_array(value_list elements);
LLVMValueRef define_global(LLVMModuleRef module, const char *name, LLVMValueRef value, bool is_constant);
void append_to_list(LLVMModuleRef module, const char *list_name, LLVMValueRef element);

// Adds a constructor and a destructor that pass the record to hd_SUBJECT_register_ and hd_SUBJECT_unregister_.
// The constructor first passes it to `finisher`, unless that is NULL.
void add_registration(LLVMModuleRef module, const char *subject, LLVMValueRef record, LLVMValueRef finisher);
