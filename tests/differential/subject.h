// What a generated program tells compare.c of each kernel.
#pragma once

#include <heddle.h>
#include <stdbool.h>
#include <stdint.h>

// The inputs come first, then the outputs, then each item's checksum.
enum { INPUTS = 3, ARRAYS = 5, SUMS = ARRAYS };

// Each array has room for this many more items than the range has.
enum { SPARE_ITEMS = 64 };

enum { MOST_GROUP_ITEMS = 1024 };

typedef struct {
    hd_queue *queue;
    size_t extents[3], pitch;
    void *arrays[ARRAYS + 1];
    size_t group[3], subgroup; // for a kernel with work-groups
} trial;

typedef struct {
    size_t element_bytes, stride;
} array_layout;

typedef struct {
    uint64_t seed;
    void (*run)(const trial *on);
    bool streams;
    array_layout layouts[ARRAYS + 1];

    // For a kernel with work-groups.
    void (*kernel)(void);
    size_t group_dimensions, most_group_items;
} subject;

// The same program, from heddle-cc and from plain clang. Each list ends with NULL.
extern const subject *const device_subjects[], *const reference_subjects[];
