// The passes that leave only what LLVM's SPIR-V back end and OpenCL's drivers get right. spirv.c gives their order.
#pragma once

#include "compiler/passes/passes.h"
#include "compiler/support/file.h"

// The address spaces of SPIR-V.
enum { SPIRV_PRIVATE = 0, SPIRV_GLOBAL = 1, SPIRV_LOCAL = 3, SPIRV_GENERIC = 4 };

// Its scopes, and its memory semantics: two orders, and local with global memory.
enum { SPIRV_DEVICE_SCOPE = 1, SPIRV_GROUP_SCOPE = 2 };
enum { SPIRV_ACQUIRE_RELEASE = 0x8, SPIRV_SEQUENTIAL = 0x10, SPIRV_ALL_MEMORY = 0x300 };

// Calls one of the functions that OpenCL's drivers supply, by its mangled name.
LLVMValueRef call_builtin(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);

// Gives the bytes of the item's variables, which come first in local memory. Until `legalize`, a call finds that.
#define LOCAL_BASE_FUNCTION "hd.local_base"
uint32_t lower_group_item(const kernel *of);

// These two leave calls of helpers that must then be inlined.
void expand_block_operations(LLVMModuleRef module); // memcpy, memmove and memset
void expand_atomics(LLVMModuleRef module);          // leaves exchanges and integer operations of 32 and 64 bits

void split_vectors(LLVMModuleRef module);
void expand_intrinsics(LLVMModuleRef module); // of scalars; leaves bit counts, and the math that OpenCL has

// The module's constants, as the runtime will lay them out in the device's memory.
typedef struct {
    char *bytes;
    uint64_t size;
    LIST(uint64_t) relocations; // where the pool's address is to be added
    value_map offsets;          // of each global, as an i64 constant
} constant_pool;
constant_pool pool_constants(LLVMModuleRef module);

// Fills `to` with the code of `from`, which has one parameter for the launch block. In the copy, integers have 8, 16,
// 32 or 64 bits, pointers are generic, and there are no aggregates. The builder is at the start of `to`.
void legalize(LLVMValueRef from, LLVMValueRef to, LLVMValueRef block, LLVMValueRef pool_address,
              const constant_pool *pool, const kernel *of);

void merge_conversions(LLVMModuleRef module);

// Refuses what the passes above let through, and gives the features that the function needs of a device.
uint32_t verify_legal(LLVMValueRef function, const kernel *of);

// Stops the build if the back end made invalid code, which a driver might run all the same.
void validate_spirv(buffer code);

// Does not return. `what` completes "kernel 'name' ...".
_Noreturn void refuse_for_spirv(const kernel *of, const char *what);
