// Amounts of memory as people type them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Reads a number of MiB, or of the unit that follows it: "64", "500 k", "2GiB". A false word is 0. Blank text, or NULL,
// leaves `*bytes` as it is.
bool hd_parse_size(const char *text, uint64_t *bytes);
