#include "runtime/blocks.h"

#include "runtime/devices.h"

#include <pthread.h>
#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

void hd_blocks_lock(void) { pthread_mutex_lock(&lock); }
void hd_blocks_unlock(void) { pthread_mutex_unlock(&lock); }

// Blocks that overlap compare equal.
static int compare(const void *left, const void *right) {
    const hd_block *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->address, b_start = (uintptr_t)b->address;
    if (a_start < b_start) return b_start - a_start >= a->capacity ? -1 : 0;
    return a_start - b_start >= b->capacity ? 1 : 0;
}

bool hd_blocks_insert(hd_block *block) {
    hd_block *const *node = (hd_block *const *)tsearch(block, &tree, compare);
    return node && *node == block;
}

void hd_blocks_remove(hd_block *block) { tdelete(block, &tree, compare); }

hd_block *hd_blocks_find(const void *address, size_t bytes) {
    hd_block key = {.address = (char *)address, .capacity = bytes};
    hd_block *const *node = (hd_block *const *)tfind(&key, &tree, compare);
    return node ? *node : NULL;
}

hd_block hd_locate(const void *pointer) {
    hd_block place = {.space = HD_PLAIN};
    hd_blocks_lock();
    const hd_block *block = hd_blocks_find(pointer, 1);
    if (block)
        place = (hd_block){block->address, block->bytes, block->capacity, block->device, block->space, block->state,
                           NULL,           NULL};
    hd_blocks_unlock();

    for (hd_family_id family = 0; family < HD_FAMILY_COUNT && !place.device; family++) {
        hd_device_list *list = hd_devices_if_open(family);
        if (!list || !list->count || list->devices[0].forked || !hd_backends[family]->locate) continue;
        unsigned ordinal = 0;
        place.space = hd_backends[family]->locate(pointer, &ordinal);
        if (place.space != HD_PLAIN) place.device = &list->devices[ordinal < list->count ? ordinal : 0];
    }
    return place;
}
