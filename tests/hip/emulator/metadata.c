#include "metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    enum { NUMBER, STRING, ARRAY, MAP } kind;
    uint64_t number; // the value, or the length
    metadata body;
} header;

static header with_number(header start, metadata value, unsigned bytes) {
    for (unsigned i = 1; i <= bytes; i++) start.number = start.number << 8 | value[i];
    start.body = value + 1 + bytes;
    return start;
}

// Only the kinds that LLVM writes there.
static header read_header(metadata value) {
    unsigned tag = *value;
    if (tag < 0x80) return (header){NUMBER, tag, value + 1};
    if (tag < 0x90) return (header){MAP, tag - 0x80, value + 1};
    if (tag < 0xa0) return (header){ARRAY, tag - 0x90, value + 1};
    if (tag < 0xc0) return (header){STRING, tag - 0xa0, value + 1};
    if (tag == 0xc2 || tag == 0xc3) return (header){NUMBER, tag - 0xc2, value + 1};
    if (tag >= 0xcc && tag <= 0xcf) return with_number((header){.kind = NUMBER}, value, 1U << (tag - 0xcc));
    if (tag >= 0xd9 && tag <= 0xdb) return with_number((header){.kind = STRING}, value, 1U << (tag - 0xd9));
    if (tag == 0xdc || tag == 0xdd) return with_number((header){.kind = ARRAY}, value, 2U << (tag - 0xdc));
    if (tag == 0xde || tag == 0xdf) return with_number((header){.kind = MAP}, value, 2U << (tag - 0xde));
    fprintf(stderr, "stand-in: the metadata holds the unknown tag %#x\n", tag);
    abort();
}

static metadata skip(metadata value, uint64_t count) {
    for (; count; count--) {
        header found = read_header(value);
        value = found.body + (found.kind == STRING ? found.number : 0);
        if (found.kind == ARRAY) count += found.number;
        if (found.kind == MAP) count += 2 * found.number;
    }
    return value;
}

metadata metadata_field(metadata map, const char *key) {
    if (!map) return NULL;
    header fields = read_header(map);
    metadata at = fields.body;
    for (uint64_t i = 0; fields.kind == MAP && i < fields.number; i++, at = skip(at, 2)) {
        header name = read_header(at);
        if (name.number == strlen(key) && memcmp(name.body, key, name.number) == 0) return skip(at, 1);
    }
    return NULL;
}

metadata_list metadata_elements(metadata map, const char *key) {
    metadata value = metadata_field(map, key);
    header found = value ? read_header(value) : (header){0};
    return (metadata_list){found.body, found.kind == ARRAY ? found.number : 0};
}

metadata metadata_next(metadata_list *list) {
    if (!list->left) return NULL;
    metadata element = list->next;
    *list = (metadata_list){skip(element, 1), list->left - 1};
    return element;
}

uint64_t metadata_number(metadata map, const char *key) {
    metadata value = metadata_field(map, key);
    return value ? read_header(value).number : 0;
}

metadata_string metadata_text(metadata map, const char *key) {
    metadata_string copy = {""};
    metadata value = metadata_field(map, key);
    header found = value ? read_header(value) : (header){0};
    if (found.kind == STRING && found.number < sizeof copy.text) memcpy(copy.text, found.body, found.number);
    return copy;
}
