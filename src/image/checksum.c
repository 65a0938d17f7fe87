#include "image/container.h"

#include <xxhash.h>

uint64_t hd_checksum(const void *bytes, size_t size) { return XXH64(bytes, size, 0); }
