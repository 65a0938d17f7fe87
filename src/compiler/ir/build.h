// Writing new code at the builder's position.
#pragma once

#include "compiler/ir/ir.h"

#define VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, COUNT_OF(((LLVMValueRef[]){__VA_ARGS__}))
#define TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, COUNT_OF(((LLVMTypeRef[]){__VA_ARGS__}))

// Adds an internal function, and moves the builder into it.
LLVMValueRef begin_function(LLVMModuleRef module, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                            unsigned count);
void move_to(LLVMBasicBlockRef block);
LLVMBasicBlockRef new_block(const char *name);

LLVMValueRef int32(uint32_t value);
LLVMValueRef int64(int64_t value);
LLVMValueRef like(LLVMValueRef model, int64_t value); // a constant of that integer's type
LLVMValueRef add(LLVMValueRef a, LLVMValueRef b);
LLVMValueRef subtract(LLVMValueRef a, LLVMValueRef b);
LLVMValueRef multiply(LLVMValueRef a, LLVMValueRef b);
LLVMValueRef both(LLVMValueRef a, LLVMValueRef b);      // and
LLVMValueRef either(LLVMValueRef a, LLVMValueRef b);    // or
LLVMValueRef differing(LLVMValueRef a, LLVMValueRef b); // xor
LLVMValueRef shift_left(LLVMValueRef value, LLVMValueRef bits);
LLVMValueRef shift_right(LLVMValueRef value, LLVMValueRef bits); // unsigned
LLVMValueRef resize(LLVMValueRef integer, unsigned bits, bool is_signed);
LLVMValueRef reinterpret(LLVMValueRef value, LLVMTypeRef type); // between numbers, vectors and pointers of one size
LLVMValueRef compare(LLVMValueRef a, LLVMIntPredicate predicate, LLVMValueRef b);
LLVMValueRef choose(LLVMValueRef condition, LLVMValueRef if_true, LLVMValueRef if_false);
LLVMValueRef lesser(LLVMValueRef a, LLVMValueRef b); // unsigned

// For indices of items, which never reach their type's sign bit.
LLVMValueRef add_indices(LLVMValueRef a, LLVMValueRef b);

LLVMTypeRef pointer_to(unsigned address_space);
LLVMValueRef cast_pointer(LLVMValueRef pointer, unsigned address_space);
LLVMValueRef offset_pointer(LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef load_at(LLVMTypeRef type, LLVMValueRef pointer, uint64_t offset, unsigned pointer_alignment);
LLVMValueRef store_at(LLVMValueRef value, LLVMValueRef pointer, uint64_t offset, unsigned pointer_alignment);

// What is known of an address that lies `offset` bytes from an aligned one.
unsigned alignment_at(unsigned alignment, int64_t offset);

LLVMValueRef make_pair(LLVMTypeRef type, LLVMValueRef first, LLVMValueRef second); // a struct of two

// What a constant expression or aggregate would be with these for its operands, which need not be constant.
LLVMValueRef build_like(LLVMValueRef constant, LLVMValueRef *parts, unsigned count);

LLVMValueRef call(LLVMValueRef function, LLVMValueRef *arguments, unsigned count);

// Declares the function from the arguments' types, if need be.
LLVMValueRef call_named(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);

// Goes on in a new block if the condition holds.
void continue_if(LLVMValueRef condition, LLVMBasicBlockRef otherwise);

// for (index = from; index < to; index += step). The body is what is built between the two calls.
typedef struct {
    LLVMValueRef index, to, step;
    LLVMBasicBlockRef body, next, after; // a branch to `next` is a `continue`
} counted_loop;
counted_loop begin_loop(LLVMValueRef from, LLVMValueRef to, LLVMValueRef step);
LLVMValueRef end_loop(const counted_loop *loop); // gives the backward branch

// Each takes a loop's backward branch.
void forbid_unrolling(LLVMValueRef back_branch);
void unroll_by(LLVMValueRef back_branch, unsigned factor);
void mark_seldom(LLVMValueRef back_branch);                           // few threads take it; nor is it unrolled
void mark_parallel(LLVMValueRef body_call, LLVMValueRef back_branch); // the call's accesses, once it is inlined
// For a fixed count, which would otherwise be unrolled before it could be vectorised. `lanes` is as below.
void mark_parallel_and_rolled(LLVMValueRef body_call, LLVMValueRef back_branch, unsigned lanes);
// For a loop that is often short: one vector at a time, of that many lanes or, with 0, as LLVM sees fit. The accesses,
// if any, are independent between its rounds.
void mark_short(LLVMValueRef back_branch, unsigned lanes, value_list parallel_accesses);

value_list loop_properties(LLVMValueRef branch); // none, if it closes no loop
bool has_loop_property(LLVMValueRef branch, const char *name);
#define SELDOM_LOOP "heddle.seldom"
