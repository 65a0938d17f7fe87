// One suite for every device: HEDDLE_DEVICE says which. Each test gets a fresh queue.
#pragma once

#include "../testing.h"

#include <heddle.h>
#include <stdlib.h>
#include <string.h>

extern hd_queue *queue;

bool is_on(const char *backend);

// TEST_CHECKED runs the suite as if a checked file were linked in.
static inline bool has_checks(void) { return getenv("TEST_CHECKED"); }

// Under AddressSanitizer the CPU keeps no freed block, and it is the sanitizer that reports a use of one.
static inline bool has_pool(void) {
#ifdef __SANITIZE_ADDRESS__
    return !is_on("cpu");
#else
    return true;
#endif
}

// Billions of items take too long where a stand-in or a sanitizer runs them. TEST_LARGE asks for those tests.
bool runs_large_tests(void);

// Zeroed, and freed when the test ends.
void *allocate_zeros(hd_space space, size_t bytes);

#define assert_ok(status) check_status(status, HD_OK, "", __FILE__, __LINE__)
#define assert_fails(status, expected, message_part) check_status(status, expected, message_part, __FILE__, __LINE__)
void check_status(hd_status status, hd_status expected, const char *message_part, const char *file, int line);
