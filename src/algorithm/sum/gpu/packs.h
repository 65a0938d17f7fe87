// A group holds a tile in rows. Each item has a pack of 16 bytes in each row, whether or not the array is aligned to
// that.
#pragma once

#include "../values.h"

enum { PACK_BYTES = 16, PACK = PACK_BYTES / sizeof(item), ROW = GROUP * PACK };

typedef item pack __attribute__((ext_vector_type(PACK)));

INLINE bool is_packed(const item *tile, unsigned count, unsigned rows) {
    return count == rows * ROW && (uintptr_t)tile % PACK_BYTES == 0;
}

// Values past `count` are 0.
INLINE void load_rows(sum (*values)[PACK], unsigned rows, const item *tile, unsigned count) {
    unsigned first = (unsigned)hd_local_id(0) * PACK;
    const item *own = tile + first;
    if (is_packed(tile, count, rows)) {
        UNROLLED for (size_t row = 0; row < rows; row++) {
            pack loaded = *(const pack *)(own + row * ROW);
            UNROLLED for (unsigned i = 0; i < PACK; i++) values[row][i] = (sum)loaded[i];
        }
        return;
    }
    int left = (int)count - (int)first;
    UNROLLED for (int row = 0; row < (int)rows; row++) UNROLLED for (int i = 0; i < PACK; i++) values[row][i] =
        row * ROW + i < left ? (sum)own[row * ROW + i] : 0;
}

INLINE void store_rows(sum (*values)[PACK], unsigned rows, item *tile, unsigned count) {
    unsigned first = (unsigned)hd_local_id(0) * PACK;
    item *own = tile + first;
    if (is_packed(tile, count, rows)) {
        UNROLLED for (size_t row = 0; row < rows; row++) {
            pack results = 0;
            UNROLLED for (unsigned i = 0; i < PACK; i++) results[i] = (item)values[row][i];
            *(pack *)(own + row * ROW) = results;
        }
        return;
    }
    int left = (int)count - (int)first;
    UNROLLED for (int row = 0; row < (int)rows; row++) UNROLLED for (int i = 0; i < PACK; i++) if (row * ROW + i < left)
        own[row * ROW + i] = (item)values[row][i];
}
