// A group that waits for other tiles has no loads in flight. So it first asks for a later tile to be brought into the
// cache, which keeps the memory busy meanwhile.
#pragma once

#include <heddle.h>

// For a whole group of `items`. The tile starts at byte `first` of an array of `array_bytes`, or lies past its end.
static inline __attribute__((always_inline)) void prefetch_tile(const void *array, size_t array_bytes, size_t first,
                                                                unsigned tile_bytes, unsigned items) {
#if HD_ARCH_NVIDIA_GPU >= 80
    enum { LINE = 128 };
    if (first + tile_bytes > array_bytes) return;
    unsigned own = (unsigned)hd_local_id(0) * LINE;
#pragma unroll
    for (unsigned row = 0; row < tile_bytes; row += items * LINE)
        if (row + own < tile_bytes)
            __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((const char *)array + first + row + own));
#endif
    (void)array, (void)array_bytes, (void)first, (void)tile_bytes, (void)items;
}
