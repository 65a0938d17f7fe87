// What loads, stores and atomics share: how their operands make an address.
#pragma once

#include "values.h"
#include "wave.h"

// The low bits of an opcode's traits are its address_space.
enum { SPACE_BITS = 3, FIRST_FREE_TRAIT = 1 << 2 };

static inline address_space space_of(const instruction *what) { return what->opcode->traits & SPACE_BITS; }

// The operands run: the destination, the address, the sources, and a scalar base.
bool bind_access(instruction *made, bool has_destination, unsigned source_count);

static inline u64 address_in_lane(const wave *in, const instruction *what, unsigned lane) {
    return read_lane(in, &what->address, lane) + read_scalar(in, &what->base);
}
