// Kernels that several files launch. Those files are built by the plain C compiler.
#pragma once

#include <heddle.h>
#include <stdint.h>

HD_KERNEL void fill(uint32_t *values, uint32_t value);
HD_KERNEL void increment(uint32_t *values);

// As `fill`, after a delay of about a millisecond on a real device, in which the host can run ahead.
HD_KERNEL void fill_slowly(uint32_t *values, uint32_t value);
