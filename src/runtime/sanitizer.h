// AddressSanitizer watches memory best when that comes straight from its allocator, in the size that was asked for.
#pragma once

#include "runtime/backend.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the sanitizer's own name
extern void __asan_describe_address(void *address) __attribute__((weak, visibility("default")));

// The program may have the sanitizer though this library was built without it.
static inline bool hd_is_sanitized(const hd_device *device) {
    return __asan_describe_address && device->backend->family == HD_FAMILY_CPU;
}
