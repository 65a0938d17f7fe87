// The index of every block of memory that Heddle allocated or was lent, by address.
#pragma once

#include "runtime/backend.h"

typedef enum { HD_BLOCK_LIVE, HD_BLOCK_FREED, HD_BLOCK_LENT } hd_block_state;

typedef struct hd_block {
    char *address;
    size_t bytes;    // as asked for
    size_t capacity; // as allocated
    hd_device *device;
    hd_space space;
    hd_block_state state;

    // The pool's.
    void *fence;
    struct hd_block *next;
} hd_block;

// The lock guards the index, the blocks in it, and the pool's lists.
void hd_blocks_lock(void);
void hd_blocks_unlock(void);

// These need the lock. `insert` fails if out of memory, or if the block overlaps another.
bool hd_blocks_insert(hd_block *block);
void hd_blocks_remove(hd_block *block);
hd_block *hd_blocks_find(const void *address, size_t bytes); // one that overlaps these bytes, or NULL

// A copy of the block that holds `pointer`. For the vendor's memory only `device` and `space` are set, and for plain
// memory `space` is HD_PLAIN. Takes the lock itself.
hd_block hd_locate(const void *pointer);
