#pragma once

#include <stdint.h>

// Where an image's kernels look for an HD_CONSTANT variable, from the launch block's `constants`.
typedef struct {
    const char *symbol;
    uint64_t offset, bytes;
} hd_variable_slot;
