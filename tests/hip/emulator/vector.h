// Vector arithmetic. One line gives an instruction in all its encodings: plain, SDWA, DPP and packed.
#pragma once

#include "values.h"

enum {
    PLAIN = 0,
    SETS_FLAG = 1 << 0,   // a mask follows the destination
    READS_FLAG = 1 << 1,  // a mask follows the sources
    READS_VCC = 1 << 2,   // without naming it
    ACCUMULATES = 1 << 3, // `c` is the destination
    SATURATES = 1 << 4,   // an integer instruction that takes `clamp`: its expression must not overflow
    KEEPS_HALF = 1 << 5,  // a 16-bit result leaves the rest of its register alone
    TO_HIGH_HALF = 1 << 6,
    MIXES = 1 << 7,      // op_sel_hi says which sources are f16
    MOVES_PAIR = 1 << 8, // v_pk_mov_b32
};

bool bind_vector(instruction *made);
bool bind_lane_permutation(instruction *made);
void execute_vector(wave *in, const instruction *what);

// VECTOR(name, result type, types of a, b and c, traits, expression)
#define VECTOR(name, D, A, B, C, its_traits, ...)                                               \
    COMPUTE(name, D, A, B, C, (its_traits) & (SETS_FLAG | READS_FLAG | READS_VCC), __VA_ARGS__) \
    OPCODE(name, .bind = bind_vector, .execute = execute_vector, COMPUTED_BY(name, D, A, B, C), .traits = (its_traits))

// For those whose operands and result have one type.
#define UNARY(name, T, ...) VECTOR(name, T, T, none, none, PLAIN, __VA_ARGS__)
#define BINARY(name, T, ...) VECTOR(name, T, T, T, none, PLAIN, __VA_ARGS__)
#define TERNARY(name, T, ...) VECTOR(name, T, T, T, T, PLAIN, __VA_ARGS__)
