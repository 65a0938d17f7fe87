// How a sweep's tile learns how many keys come before its own of one digit.
#pragma once

#include "radix.h"

// A status is a count above two bits of state. A tile first tells its own count, and then where its keys end. The
// states go on from one pass to the next, so statuses are cleared only once.
enum { STATE_BITS = 2, STATE_MASK = 3, UNKNOWN = 0, OWN_COUNT = 1, END = 2 };

INLINE unsigned state_in(const radix_pass *pass, unsigned state) { return (state + END * pass->byte) & STATE_MASK; }

INLINE uint64_t *status_of(const radix_pass *pass, size_t tile, unsigned digit) {
    return pass->statuses + tile * DIGITS + digit;
}

INLINE void tell(const radix_pass *pass, size_t tile, unsigned digit, unsigned state, uint64_t count) {
    __atomic_store_n(status_of(pass, tile, digit), count << STATE_BITS | state_in(pass, state), __ATOMIC_RELAXED);
}

INLINE void tell_count(const radix_pass *pass, size_t tile, unsigned digit, unsigned count) {
    if (tile)
        tell(pass, tile, digit, OWN_COUNT, count);
    else
        tell(pass, tile, digit, END, pass->totals[digit] + count);
}

// Reads several tiles at a time, since each trip to memory lets about ten more start. That may reach rows before the
// first tile's, which it does not use.
INLINE uint64_t look_back(const radix_pass *pass, size_t tile, unsigned digit, unsigned count) {
    if (!tile) return pass->totals[digit];
    const uint64_t *last_read = status_of(pass, tile, digit);
    uint64_t start = 0;
    for (;;) {
        uint64_t seen[LOOK_BACK_TILES];
#pragma unroll
        for (int i = 0; i < LOOK_BACK_TILES; i++)
            seen[i] = __atomic_load_n(last_read - (ptrdiff_t)(i + 1) * DIGITS, __ATOMIC_RELAXED);
#pragma unroll
        for (int i = 0; i < LOOK_BACK_TILES; i++) {
            unsigned state = seen[i] & STATE_MASK;
            if (state == state_in(pass, UNKNOWN)) break;
            start += seen[i] >> STATE_BITS;
            last_read -= DIGITS;
            if (state != state_in(pass, END)) continue;
            tell(pass, tile, digit, END, start + count);
            return start;
        }
    }
}
