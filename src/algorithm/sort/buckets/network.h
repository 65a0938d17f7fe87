// Batcher's bitonic network, in vectors, for a short run of 32-bit keys without values. Its time does not depend on the
// keys, where a radix pass is slow if a few digits are common, as the exponents of floats are.
#pragma once

#include "runs.h"

enum { NETWORK_LANES = 8, MOST_NETWORK_KEYS = 8192 };

typedef uint32_t key_lanes __attribute__((vector_size(NETWORK_LANES * sizeof(uint32_t))));

#define FOR_LANES(f, n) f(0, n), f(1, n), f(2, n), f(3, n), f(4, n), f(5, n), f(6, n), f(7, n)
#define PARTNER(lane, flipped) ((lane) ^ (flipped))
#define LESSER_IF_LOWER(lane, flipped) ((lane) + ((lane) < PARTNER(lane, flipped) ? 0 : NETWORK_LANES))
#define PARTNERS(lanes, flipped) __builtin_shufflevector(lanes, lanes, FOR_LANES(PARTNER, flipped))
#define REVERSED(lanes) PARTNERS(lanes, NETWORK_LANES - 1)

// Orders each pair of lanes whose numbers differ in the bits of `flipped`.
#define ORDER_LANES(lanes, flipped)                                                                \
    ((lanes) = __builtin_shufflevector(__builtin_elementwise_min(lanes, PARTNERS(lanes, flipped)), \
                                       __builtin_elementwise_max(lanes, PARTNERS(lanes, flipped)), \
                                       FOR_LANES(LESSER_IF_LOWER, flipped)))

INLINE void order_pair(key_lanes *low, key_lanes *high) {
    key_lanes first = *low, second = *high;
    *low = __builtin_elementwise_min(first, second), *high = __builtin_elementwise_max(first, second);
}

// Merges each two sorted stretches of `half` vectors. Every step moves the greater key up, so those past the end can be
// taken for infinite and left out.
INLINE void merge_stretches(key_lanes *vectors, size_t count, size_t half) {
    for (size_t middle = half; middle < count; middle += 2 * half)
        for (size_t i = 0; i < hd_min(half, count - middle); i++) {
            key_lanes high = REVERSED(vectors[middle + i]);
            order_pair(&vectors[middle - 1 - i], &high);
            vectors[middle + i] = REVERSED(high);
        }
    for (size_t gap = half / 2; gap; gap /= 2)
        for (size_t high = gap; high < count; high = (high + 1) | gap) order_pair(&vectors[high - gap], &vectors[high]);
    for (key_lanes *each = vectors; each < vectors + count; each++)
        ORDER_LANES(*each, 4), ORDER_LANES(*each, 2), ORDER_LANES(*each, 1);
}

INLINE void sort_vectors(key_lanes *vectors, size_t count) {
    for (key_lanes *each = vectors; each < vectors + count; each++) {
        ORDER_LANES(*each, 1);
        ORDER_LANES(*each, 3), ORDER_LANES(*each, 1);
        ORDER_LANES(*each, 7), ORDER_LANES(*each, 2), ORDER_LANES(*each, 1);
    }
    for (size_t half = 1; half < count; half *= 2) merge_stretches(vectors, count, half);
}

INLINE sort_key key_of(sort_key its_ordinal, key_kind kind) {
    sort_key sign = (sort_key)kind.sign;
    return !kind.infinity || its_ordinal >= sign ? its_ordinal ^ sign : -its_ordinal;
}

INLINE bool suits_network(const sort_job *job) { return KEY_BITS == 32 && !job->value_bytes; }

// The network is not stable, which shows only where unlike keys have one ordinal. So it declines -0 and NaNs.
INLINE bool sort_by_network(sort_key *sorted, const sort_key *keys, size_t count, key_kind given) {
    union {
        key_lanes vectors[MOST_NETWORK_KEYS / NETWORK_LANES];
        uint32_t ordinals[MOST_NETWORK_KEYS];
    } work;
    size_t vectors = hd_divide_up(count, NETWORK_LANES);
    work.vectors[vectors - 1] = ~(key_lanes){0};
    sort_key lost = 0;
    WITH_KIND(
        given, for (size_t i = 0; i < count; i++) {
            work.ordinals[i] = (uint32_t)ordinal(keys[i], kind);
            lost |= keys[i] ^ key_of((sort_key)work.ordinals[i], kind);
        });
    if (lost) return false;
    sort_vectors(work.vectors, vectors);
    WITH_KIND(given, for (size_t i = 0; i < count; i++) sorted[i] = key_of((sort_key)work.ordinals[i], kind));
    return true;
}
