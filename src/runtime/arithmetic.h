#pragma once

#include <stdint.h>
#include <time.h>

static inline uint64_t hd_min(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t hd_max(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t hd_divide_up(uint64_t value, uint64_t step) { return value / step + (value % step != 0); }
static inline uint64_t hd_round_up(uint64_t value, uint64_t step) { return hd_divide_up(value, step) * step; }
static inline uint64_t hd_power_of_two_from(uint64_t least) {
    return least <= 1 ? 1 : 2ULL << (63 - __builtin_clzll(least - 1));
}

static inline int64_t hd_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}
