#pragma once

#include "fixture.h"

enum { SAME_AS_HOST_ITEMS = 777 };

// Runs `function`, an int64_t (size_t), as a kernel and on the host, for each index.
#define SAME_AS_HOST(function)                                                                               \
    HD_KERNEL static void run_##function(int64_t *out) { out[hd_global_id(0)] = function(hd_global_id(0)); } \
    TEST(function##_as_on_the_host) {                                                                        \
        int64_t *out = allocate_zeros(HD_SHARED, SAME_AS_HOST_ITEMS * sizeof *out);                          \
        hd_launch(queue, hd_range(SAME_AS_HOST_ITEMS), run_##function, out);                                 \
        assert_ok(hd_wait(queue));                                                                           \
        for (size_t i = 0; i < SAME_AS_HOST_ITEMS; i++) assert_int_equal(out[i], function(i));               \
    }

// Bits that depend on both, and are often near the edges of a type.
static inline uint64_t awkward_bits(size_t i, unsigned salt) {
    uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15U + salt * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 29) * 0x94d049bb133111ebU;
    bits ^= bits >> 32;
    switch (bits % 8) {
    case 0: return bits >> (bits >> 58);
    case 1: return ~(bits >> (bits >> 58));
    case 2: return ((uint64_t)1 << (bits >> 58)) - (bits >> 8) % 2;
    case 3: return (bits >> 8) % 3 - 1;
    default: return bits;
    }
}

static inline uint64_t mix(uint64_t sum, uint64_t value) { return (sum ^ sum >> 31) * 0x100000001b3U + value; }
