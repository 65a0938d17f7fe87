// Vectors have the same lanes on every processor, and so sums have the same bits.
#pragma once

#include "../values.h"

enum { LANES = 16, BLOCK = LANES * LANES };

typedef sum sum_vector __attribute__((ext_vector_type(LANES), aligned(sizeof(sum))));
typedef item item_vector __attribute__((ext_vector_type(LANES), aligned(sizeof(item))));

// Vectors are passed by address, since the host's calling convention has no registers this wide.
#define VECTOR_AT(values, i)                                                                               \
    ((values).are_items                                                                                    \
         ? __builtin_convertvector(*(const item_vector *)((const item *)(values).start + (i)), sum_vector) \
         : *(const sum_vector *)((const sum *)(values).start + (i)))

INLINE sum sum_lanes(const sum_vector *lanes) {
    __auto_type halves = lanes->lo + lanes->hi;
    __auto_type quarters = halves.lo + halves.hi;
    __auto_type eighths = quarters.lo + quarters.hi;
    return eighths.x + eighths.y;
}

// Sums blocks on their own, so that no chain of additions is long.
INLINE sum sum_run(value_array values, size_t first, unsigned count) {
    size_t i = first, end = first + count;
    sum_vector total = 0;
    while (end - i >= LANES) {
        sum_vector block = 0;
        for (size_t stop = i + hd_min(end - i, BLOCK) / LANES * LANES; i < stop; i += LANES)
            block += VECTOR_AT(values, i);
        total += block;
    }
    sum rest = 0;
#pragma clang loop vectorize(disable) unroll(disable)
    for (; i < end; i++) rest += value_at(values, i);
    return count < LANES ? rest : sum_lanes(&total) + rest;
}
