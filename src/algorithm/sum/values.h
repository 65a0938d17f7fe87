// The types of one file's kernels. No order of additions may depend on an address, or on which item came first.
#pragma once

#include "jobs.h"

#ifndef ITEM // for tools that read a header alone
#define NAME f32
#define ITEM float
#endif
#ifndef SUM
#define SUM_NAME NAME
#define SUM ITEM
#endif

typedef ITEM item;
typedef SUM sum;

// An array of items, or one of sums.
typedef struct {
    const void *start;
    bool are_items;
} value_array;

INLINE sum value_at(value_array values, size_t i) {
    return values.are_items ? (sum)((const item *)values.start)[i] : ((const sum *)values.start)[i];
}
