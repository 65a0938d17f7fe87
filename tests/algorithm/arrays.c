#include "arrays.h"

enum { GUARD_BYTES = 256 };

static size_t lead_of(guarded_array array) { return (size_t)((char *)array.items - array.block); }

guarded_array upload(const void *contents, size_t bytes, size_t offset) {
    size_t lead = GUARD_BYTES + offset, total = lead + bytes + GUARD_BYTES;
    char *block = hd_alloc(queue, HD_DEVICE, total), *image = malloc(total);
    memset(image, GUARD_BYTE, total);
    if (contents) memcpy(image + lead, contents, bytes);
    hd_status status = hd_copy(queue, block, image, total);
    free(image);
    assert_ok(status);
    return (guarded_array){block, block + lead, bytes};
}

void *download(guarded_array array) {
    size_t lead = lead_of(array), total = lead + array.bytes + GUARD_BYTES;
    unsigned char *image = malloc(total);
    hd_copy(queue, image, array.block, total);
    hd_free(queue, array.block);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < lead; i++) assert_int_equal(image[i], GUARD_BYTE);
    for (size_t i = total - GUARD_BYTES; i < total; i++) assert_int_equal(image[i], GUARD_BYTE);
    return memmove(image, image + lead, array.bytes);
}

void assert_holds(guarded_array array, const void *expected) {
    unsigned char *found = download(array);
    size_t same = 0;
    while (same < array.bytes && found[same] == ((const unsigned char *)expected)[same]) same++;
    free(found);
    if (same < array.bytes) fail_msg("byte %zu of %zu differs, at offset %zu", same, array.bytes, lead_of(array) % 256);
}

void *random_bytes(size_t bytes) {
    size_t count = bytes / sizeof(uint64_t) + 1;
    uint64_t *words = malloc(count * sizeof *words);
    for (size_t i = 0; i < count; i++) words[i] = random_bits();
    return words;
}

bool is_emulated(void) {
    const char *folders = getenv("LD_LIBRARY_PATH");
    return folders && strstr(folders, "stand_in");
}
