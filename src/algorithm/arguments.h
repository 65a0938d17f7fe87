// What every algorithm checks before it touches anything. These stand between hd_library_begin_ and hd_library_end_,
// and a failure is already the queue's error.
//
// Each kernel of this library has a name that starts with "hd_" and that no other has. That is how the choice of a
// device tells them from a program's.
#pragma once

#include "runtime/error.h"
#include "runtime/library.h"

#include <heddle.h>

typedef enum { HD_KIND_UNSIGNED, HD_KIND_SIGNED, HD_KIND_FLOATING, HD_KIND_BOOL } hd_element_kind;

static inline size_t hd_element_bytes(hd_element_ element) { return element & 0xff; }
static inline hd_element_kind hd_kind_of(hd_element_ element) { return (hd_element_kind)(element >> 8); }

typedef struct {
    const char *name; // of the argument
    const void *start;
    size_t count, item_bytes;
    size_t alignment; // 0 for any
} hd_items;

static inline hd_items hd_items_of(const char *name, const void *start, size_t count, hd_element_ element) {
    return (hd_items){name, start, count, hd_element_bytes(element), hd_element_bytes(element)};
}

// Refuses a number that is no hd_element_, as a newer header's may be.
hd_status hd_check_element(hd_queue *queue, hd_element_ element);

// Also refuses a floating type for the argument of that name.
hd_status hd_check_integer(hd_queue *queue, const char *name, hd_element_ element);

// Refuses NULL, a misaligned pointer, and what hd_library_check_memory_ does. An empty array may be anything.
hd_status hd_check_array(hd_queue *queue, hd_items array);

// Refuses checked arrays that share a byte.
hd_status hd_check_apart(hd_queue *queue, hd_items a, hd_items b);
