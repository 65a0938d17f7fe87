// The note is MessagePack: a list with a map for each kernel. All maps have the same keys, so a key's nth occurrence
// belongs to the nth kernel.
#include "compiler/targets/amdgpu/metadata.h"

#include <inttypes.h>
#include <string.h>

enum { SHORT_TEXT = 0xa0, LONGEST_SHORT_TEXT = 31, TEXT_8 = 0xd9, NUMBER_8 = 0xcc };

// Where the value starts, or NULL.
static const unsigned char *find_value(const buffer *code, const char *key, size_t kernel_index) {
    const char *encoded = format("%c%s", SHORT_TEXT | (int)strlen(key), key), *at = code->data;
    for (size_t i = 0; at && i <= kernel_index; i++) {
        at = memmem(at, (size_t)(code->data + code->size - at), encoded, strlen(encoded));
        if (at) at += strlen(encoded);
    }
    return (const unsigned char *)at;
}

static uint64_t big_endian(const unsigned char *bytes, size_t count) {
    uint64_t number = 0;
    for (size_t i = 0; i < count; i++) number = number << 8 | bytes[i];
    return number;
}

static const char *text_at(const unsigned char *value) {
    if (*value < TEXT_8) return copy_text((const char *)value + 1, *value & LONGEST_SHORT_TEXT);
    size_t length_bytes = (size_t)1 << (*value - TEXT_8);
    return copy_text((const char *)value + 1 + length_bytes, big_endian(value + 1, length_bytes));
}

static uint64_t number_of(const buffer *code, const char *key, size_t kernel_index) {
    const unsigned char *value = find_value(code, key, kernel_index);
    return *value < NUMBER_8 ? *value : big_endian(value + 1, (size_t)1 << (*value - NUMBER_8));
}

strings figures_in_code_object(const hd_kernel_traits *traits, hd_entry_kind kind, const void *context) {
    const buffer *code = context;
    size_t k = 0;
    while (!equals(text_at(find_value(code, ".symbol", k)), format("%s.kd", traits->entries[kind]))) k++;
    strings figures = {0};
    ADD(figures, items_per_thread(traits, kind),
        format("%" PRIu64 " vector and %" PRIu64 " scalar registers", number_of(code, ".vgpr_count", k),
               number_of(code, ".sgpr_count", k)),
        format("%" PRIu64 " bytes of stack", number_of(code, ".private_segment_fixed_size", k)),
        format("%" PRIu64 " registers spilled",
               number_of(code, ".vgpr_spill_count", k) + number_of(code, ".sgpr_spill_count", k)),
        local_memory_figure(traits, number_of(code, ".group_segment_fixed_size", k)));
    return figures;
}
