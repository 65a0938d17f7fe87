#include "kernels.h"

HD_KERNEL void fill(uint32_t *values, uint32_t value) { values[hd_global_id(0)] = value; }

HD_KERNEL void increment(uint32_t *values) { values[hd_global_id(0)]++; }

// The noise never becomes 0, but no compiler knows that.
HD_KERNEL void fill_slowly(uint32_t *values, uint32_t value) {
    uint32_t noise = value | 1;
    for (int i = 0; hd_global_id(0) == 0 && i < 100000; i++) {
        noise ^= noise << 13;
        noise ^= noise >> 17;
        noise ^= noise << 5;
    }
    values[hd_global_id(0)] = value + !noise;
}
