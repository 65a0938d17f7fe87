#pragma once

#include "emulator.h"
#include "metadata.h"

#include <elf.h>

enum { MOST_SEGMENTS = 8 };

struct code_object {
    const Elf64_Ehdr *header; // in the caller's image, as is the metadata
    metadata notes;
    char *base; // of the loaded segments
    size_t bytes;
    region segments[MOST_SEGMENTS], text;
    unsigned segment_count;
    struct instruction **decoded; // one slot for each word of the text
    kernel *kernels;              // those found so far
};

// The loaded bytes of a defined symbol, or an empty region.
region code_object_symbol(const code_object *object, const char *name);

// The loaded bytes of the function that starts there, or an empty region.
region code_object_function_at(const code_object *object, uint64_t address);

bool code_object_is_interpretable(const code_object *object);

static inline bool holds(region in, uint64_t address, uint64_t bytes) {
    return address - in.start < in.bytes && bytes <= in.bytes - (address - in.start);
}
