// Arrays of each type that has sums, and serial sums to compare with.
#pragma once

#include "arrays.h"

enum { SUM_TYPE_COUNT = 11 };
extern const hd_element_ sum_types[SUM_TYPE_COUNT];

static inline size_t bytes_of(hd_element_ type) { return type & 0xff; }
static inline bool is_floating(hd_element_ type) { return type == HD_F16_ || type == HD_F32_ || type == HD_F64_; }
static inline bool device_has(hd_element_ type) { return type != HD_F64_ || hd_queue_device(queue)->has_double; }

// Integers have random bits. Floating numbers are small and whole, so that their sums are exact in any order. The
// caller frees them.
void *random_summands(hd_element_ type, size_t count);

// Integers wrap, and floating numbers must be whole.
uint64_t whole_number_at(hd_element_ type, const void *items, size_t i);
void set_whole_number(hd_element_ type, void *items, size_t i, uint64_t number);

// Often next to a multiple of a vector, a pack or a tile.
size_t random_count(size_t most);

// Mostly 0, and else any that items of this size may have.
size_t random_offset(size_t item_bytes);

// Floats of many sizes and both signs, whose sum depends on the order. The caller frees them.
float *random_floats(size_t count);

// Enough that a running sum would be far off.
size_t count_for_accuracy(void);

// What docs/algorithms.md promises, as a share of the sum of the magnitudes.
#define FLOAT_SUM_ERROR (150 * 0x1p-24)
