// Items of any type are moved as words of 1, 2, 4 or 8 bytes.
#pragma once

#include <stdint.h>

// The widest that divides all of the addresses and sizes that were or-ed together.
static inline unsigned hd_word_bytes(uintptr_t addresses_and_sizes) {
    return 1U << __builtin_ctzl(addresses_and_sizes | sizeof(uint64_t));
}
