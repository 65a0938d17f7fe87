// The fixed start of a container, private to its reader and writer.
#pragma once

#include <stdint.h>

#define HD_CONTAINER_MAGIC "HEDDLEIM"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "containers are little-endian, and copied as they are");

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t version_complement; // tells a damaged version from a newer one
    uint64_t checksum;           // of the rest of this header and the index
    uint64_t index_bytes;
    uint64_t total_bytes; // with payloads and padding: the linker puts the next container there
} hd_container_header;
