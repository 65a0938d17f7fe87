// Programs that a driver has built, kept on disk. Any number of processes may share the folder, and be killed at any
// time. The cache only saves time, so a file that is damaged or cannot be written is no error.
#pragma once

#include "runtime/error.h"

#include <stdint.h>

typedef struct {
    const void *bytes;
    size_t size;
} hd_cache_part;

typedef struct {
    uint64_t high, low;
} hd_cache_key;

hd_cache_key hd_cache_key_of(const hd_cache_part *parts, size_t count);

// Fails if HEDDLE_CACHE_SIZE is malformed.
hd_status hd_cache_check_settings(bool *is_on);

// A new buffer, or NULL.
void *hd_cache_read(hd_cache_key key, size_t *size);

void hd_cache_write(hd_cache_key key, const void *bytes, size_t size);
