#include "algorithm/arguments.h"
#include "algorithm/words.h"

#include <string.h>

// The first item of a wide type is stored piece by piece, and the others are copies of it.
enum { PIECE_BYTES = 64 };

typedef struct {
    unsigned char bytes[PIECE_BYTES];
} piece;

HD_KERNEL static void hd_fill_piece(unsigned char *out, piece value) {
    out[hd_global_id(0)] = value.bytes[hd_global_id(0)];
}

#define FILLS(word, bits)                                                                                             \
    HD_KERNEL static void hd_fill_##bits(void *out, uint64_t value) { ((word *)out)[hd_global_id(0)] = (word)value; } \
    HD_KERNEL static void hd_repeat_##bits(void *out, const void *first, uint32_t words) {                            \
        size_t i = hd_global_id(0);                                                                                   \
        ((word *)out)[hd_global_id(1) * hd_global_size(0) + i] = ((const word *)first)[(uint32_t)i % words];          \
    }
FILLS(uint8_t, 8)
FILLS(uint16_t, 16)
FILLS(uint32_t, 32)
FILLS(uint64_t, 64)

static const struct {
    void (*fill)(void *, uint64_t);
    void (*repeat)(void *, const void *, uint32_t);
} kernels[] = {[1] = {hd_fill_8, hd_repeat_8},
               [2] = {hd_fill_16, hd_repeat_16},
               [4] = {hd_fill_32, hd_repeat_32},
               [8] = {hd_fill_64, hd_repeat_64}};

// Rows of many items keep the remainder in 32 bits.
static hd_status repeat_first(hd_queue *queue, char *out, size_t item_bytes, unsigned word_bytes, size_t count) {
    enum { ROW_ITEMS = 4096 };
    size_t words = item_bytes / word_bytes, row = words < ROW_ITEMS ? ROW_ITEMS : 1, rows = (count - 1) / row;
    TRY(hd_launch(queue, hd_range(row * words, rows), kernels[word_bytes].repeat, out + item_bytes, out,
                  (uint32_t)words));
    return hd_launch(queue, hd_range((count - 1) % row * words), kernels[word_bytes].repeat,
                     out + (1 + rows * row) * item_bytes, out, (uint32_t)words);
}

static hd_status fill(hd_queue *queue, char *out, const char *value, size_t item_bytes, size_t count) {
    TRY(hd_check_array(queue, (hd_items){"out", out, count, item_bytes, 0}));
    if (!count || !item_bytes) return HD_OK;
    unsigned word_bytes = hd_word_bytes((uintptr_t)out | item_bytes);
    if (memcmp(value, value + word_bytes, item_bytes - word_bytes) == 0) {
        uint64_t word = 0;
        memcpy(&word, value, word_bytes);
        return hd_launch(queue, hd_range(count * item_bytes / word_bytes), kernels[word_bytes].fill, out, word);
    }
    for (size_t done = 0; done < item_bytes; done += PIECE_BYTES) {
        piece part = {0};
        size_t bytes = item_bytes - done < PIECE_BYTES ? item_bytes - done : PIECE_BYTES;
        memcpy(part.bytes, value + done, bytes);
        TRY(hd_launch(queue, hd_range(bytes), hd_fill_piece, (unsigned char *)out + done, part));
    }
    return repeat_first(queue, out, item_bytes, word_bytes, count);
}

hd_status hd_fill_(hd_queue *queue, void *out, const void *value, size_t item_bytes, size_t count) {
    TRY(hd_library_begin_(queue, "hd_fill", HD_ARGUMENTS(queue, out, value, item_bytes, count)));
    fill(queue, out, value, item_bytes, count);
    return hd_library_end_(queue);
}
