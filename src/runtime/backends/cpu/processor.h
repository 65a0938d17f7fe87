// All that the CPU back end knows about the instruction set.
#pragma once

#include <stddef.h>

// As in hd_architecture.
unsigned hd_processor_level(void);
#define HD_PROCESSOR_LEVEL_PREFIX "x86-64-v"

void hd_processor_name(char *name, size_t capacity);
void hd_processor_vendor(char *name, size_t capacity);

// For the body of a spin loop.
void hd_processor_relax(void);

// Kernels round to nearest, keep subnormals and never trap, as GPUs do, whatever mode the program has set.
// `enter` gives what `leave` restores.
unsigned hd_processor_enter_kernel(void);
void hd_processor_leave_kernel(unsigned saved);
