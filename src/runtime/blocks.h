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

    uint64_t watch;   // not 0 if a graph has used it since it was allocated
    bool is_programs; // it came from hd_alloc, and is not freed
    uint32_t label;

    // The pool's, and while it is live its owner's.
    void *fence;
    struct hd_block *next;
} hd_block;

// The lock guards the index, the blocks in it, and the pool's lists.
void hd_blocks_lock(void);
void hd_blocks_unlock(void);

// These three need the lock.
void hd_blocks_end_watch(hd_block *block); // the program has given it up
void hd_blocks_remove(hd_block *block);
hd_block *hd_blocks_find(const void *address); // the one that holds it, or NULL

// The rest take it themselves.

// Indexes a new copy of the block. NULL if out of memory, or if it overlaps another.
hd_block *hd_blocks_add(hd_block block);

// A copy of a block that overlaps these bytes. Its `device` is NULL if there is none.
hd_block hd_blocks_overlapping(const void *address, size_t bytes);

// Likewise for one address, but memory that a vendor's driver knows gets its `device` and `space`. Plain memory is in
// HD_PLAIN.
hd_block hd_locate(const void *pointer);

// Calls `visit` on each block, under the lock.
void hd_blocks_visit(void (*visit)(const hd_block *block, void *context), void *context);

// A number for the live block that holds the address, or 0. Unlike the address, it does not come again after a free.
uint64_t hd_blocks_watch(const void *address);
bool hd_blocks_is_watched(const void *address, uint64_t watch);

// While this count stands, every watched block is still there.
uint64_t hd_blocks_ended_watches(void);

// Whether the device's driver takes that memory for its own. To any other it is plain memory, or out of reach.
static inline bool hd_is_known_to(const hd_block *place, const hd_device *device) {
    return place->device == device ||
           (place->device && place->device->backend == device->backend && device->backend->shares_memory);
}
