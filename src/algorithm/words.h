// Items of any type are moved as words of 1, 2, 4 or 8 bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The widest that divides all of the addresses and sizes that were or-ed together.
static inline unsigned hd_word_bytes(uintptr_t addresses_and_sizes) {
    return 1U << __builtin_ctzl(addresses_and_sizes | sizeof(uint64_t));
}

static inline uint64_t hd_word_at(const void *words, unsigned word_bytes, size_t i) {
    if (word_bytes == sizeof(uint64_t)) return ((const uint64_t *)words)[i];
    if (word_bytes == sizeof(uint32_t)) return ((const uint32_t *)words)[i];
    return word_bytes == sizeof(uint16_t) ? ((const uint16_t *)words)[i] : ((const uint8_t *)words)[i];
}
