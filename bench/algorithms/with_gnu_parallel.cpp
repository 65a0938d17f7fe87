#include "works.h"

#include <parallel/algorithm>

// It sorts one array, so keys and values are joined before the clock starts.
static double sort_pairs(uint64_t *keys, uint64_t *values, size_t n) {
    struct pair {
        uint64_t key, value;
    };
    pair *pairs = static_cast<pair *>(peer_allocate(n * sizeof(pair)));
    for (size_t i = 0; i < n; i++) pairs[i] = {keys[i], values[i]};
    peer_begin_timing();
    __gnu_parallel::stable_sort(pairs, pairs + n, [](const pair &a, const pair &b) { return a.key < b.key; });
    double seconds = peer_end_timing();
    for (size_t i = 0; i < n; i++) keys[i] = pairs[i].key, values[i] = pairs[i].value;
    peer_release(pairs);
    return seconds;
}

bool peer_has(algorithm which, bool is_random) { return is_random && which >= SORT; }

double peer_time(const job *on) {
    if (on->which == SORT_PAIRS) return sort_pairs((uint64_t *)on->first, (uint64_t *)on->second, on->n);
    peer_begin_timing();
    __gnu_parallel::stable_sort((uint32_t *)on->first, (uint32_t *)on->first + on->n);
    return peer_end_timing();
}
