// Arrays on the device, at any offset and between guard bytes.
#pragma once

#include "../conformance/fixture.h"

typedef struct {
    char *block;
    void *items;
    size_t bytes;
} guarded_array;

// Holds a copy of `contents`, or guard bytes for NULL, at `offset` bytes past a boundary of 256.
guarded_array upload(const void *contents, size_t bytes, size_t offset);

// Waits, checks the guards, and frees the array. The caller frees the result.
void *download(guarded_array array);

// As `download`, and compares.
void assert_holds(guarded_array array, const void *expected);

enum { GUARD_BYTE = 0xa5 };

// The caller frees them.
void *random_bytes(size_t bytes);

// Stand-ins and emulators are too slow for millions of items.
bool is_emulated(void);

// Also collects the error from the queue.
#define assert_bad_argument(status, message_part)           \
    (assert_fails(status, HD_ERROR_ARGUMENT, message_part), \
     assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, message_part))
