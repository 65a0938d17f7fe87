// Reads the MessagePack note of a code object in place. A value is the address of its first byte, or NULL if absent.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef const uint8_t *metadata;

metadata metadata_field(metadata map, const char *key);

typedef struct {
    metadata next;
    uint64_t left;
} metadata_list;
metadata_list metadata_elements(metadata map, const char *key);
metadata metadata_next(metadata_list *list); // NULL at its end

// 0 if it is absent. Booleans count as numbers.
uint64_t metadata_number(metadata map, const char *key);

typedef struct {
    char text[512];
} metadata_string;
metadata_string metadata_text(metadata map, const char *key);
