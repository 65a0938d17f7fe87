// Conveniences over LLVM's C interface. A process has one context and one builder.
#pragma once

#include "compiler/support/memory.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>
#include <stdint.h>

extern struct ir_globals {
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef void_type, i1, i8, i32, i64, pointer;
} ir;

typedef LIST(LLVMValueRef) value_list;

// With a prefix, dump_module writes to files whose names start with it.
void ir_start(const char *dump_prefix);

LLVMModuleRef read_module(const char *path);
LLVMModuleRef read_library(const char *path); // a function's body is read only if it is linked in
void write_module(LLVMModuleRef module, const char *path);
void verify_module(LLVMModuleRef module, const char *stage);
void dump_module(LLVMModuleRef module, const char *stage);
void link_into(LLVMModuleRef module, LLVMModuleRef consumed);

// `machine` may be NULL, for passes that must do the same on every target.
void run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine);
LLVMTargetMachineRef create_machine(const char *triple, const char *processor, const char *features);
LLVMTargetMachineRef create_literal_machine(const char *triple); // whose code generator optimises nothing

// The body may not erase what it is given. `break` leaves only the current block of FOR_EACH_INSTRUCTION.
#define FOR_EACH_FUNCTION(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define FOR_EACH_GLOBAL(global, module) \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
#define FOR_EACH_BLOCK(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_IN_BLOCK(each, block) \
    for (LLVMValueRef each = LLVMGetFirstInstruction(block); each; each = LLVMGetNextInstruction(each))
#define FOR_EACH_INSTRUCTION(each, function) \
    FOR_EACH_BLOCK (each##_block, function)  \
        FOR_EACH_IN_BLOCK (each, each##_block)

const char *name_of(LLVMValueRef value);
void set_name(LLVMValueRef value, const char *name);
LLVMValueRef function_of(LLVMValueRef instruction);
LLVMModuleRef module_of(LLVMValueRef instruction);
value_list users_of(LLVMValueRef value);          // a copy, so they may be erased
value_list instructions_of(LLVMModuleRef module); // likewise
void replace_instruction(LLVMValueRef old, LLVMValueRef replacement);
value_list globals_of(LLVMModuleRef module); // likewise
// Puts a new constant in its place, which its users reach through their old kind of pointer.
void replace_global(LLVMValueRef old, LLVMValueRef initializer, unsigned address_space);
void make_internal(LLVMValueRef global);

// The function that an instruction calls by name, or NULL.
LLVMValueRef callee_of(LLVMValueRef instruction);
bool calls_intrinsic(LLVMValueRef instruction, const char *names); // as is_one_of reads them
bool is_annotation(LLVMValueRef instruction);                      // a call that only informs the optimiser

void add_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name, uint64_t value);
void add_type_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name, LLVMTypeRef type);
void add_range_attribute(LLVMValueRef function, LLVMAttributeIndex place, uint64_t least, uint64_t limit); // of an i64
void remove_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name);
LLVMAttributeRef find_attribute(LLVMValueRef function, LLVMAttributeIndex place, const char *name);
void set_string_attribute(LLVMValueRef function, const char *key, const char *value);
void force_inline(LLVMValueRef function);
unsigned metadata_kind(const char *name);
LLVMValueRef metadata_of(LLVMValueRef instruction, const char *kind); // or NULL
void set_metadata(LLVMValueRef instruction, const char *kind, LLVMMetadataRef node);
void remove_metadata(LLVMValueRef instruction, const char *kind);

LLVMTypeRef integer_type(unsigned bits);
bool is_pointer(LLVMTypeRef type);
bool is_vector(LLVMTypeRef type);
unsigned width_of(LLVMValueRef integer);
uint64_t store_size(LLVMModuleRef module, LLVMTypeRef type);

// A map from values to anything.
typedef struct {
    struct value_map_entry *entries;
    size_t count, capacity;
} value_map;
void *map_get(const value_map *map, LLVMValueRef key);
void map_put(value_map *map, LLVMValueRef key, void *value);
