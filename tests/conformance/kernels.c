#include "kernels.h"

HD_KERNEL void fill(uint32_t *values, uint32_t value) { values[hd_global_id(0)] = value; }

HD_KERNEL void increment(uint32_t *values) { values[hd_global_id(0)]++; }

HD_KERNEL void fill_slowly(uint32_t *values, uint32_t value) {
    volatile uint32_t noise = 1;
    for (int i = 0; hd_global_id(0) == 0 && i < 200000; i++) noise = noise * 1664525 + 1013904223;
    values[hd_global_id(0)] = value;
}
