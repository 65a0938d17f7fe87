#include "runtime/blocks.h"

#include "runtime/devices.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static uint64_t watches;
static _Atomic uint64_t ended_watches;

void hd_blocks_lock(void) { pthread_mutex_lock(&lock); }
void hd_blocks_unlock(void) { pthread_mutex_unlock(&lock); }

// Blocks that overlap compare equal.
static int compare(const void *left, const void *right) {
    const hd_block *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->address, b_start = (uintptr_t)b->address;
    if (a_start < b_start) return b_start - a_start >= a->capacity ? -1 : 0;
    return a_start - b_start >= b->capacity ? 1 : 0;
}

static hd_block *find(const void *address, size_t bytes) {
    hd_block key = {.address = (char *)address, .capacity = bytes};
    hd_block *const *node = tfind(&key, &tree, compare);
    return node ? *node : NULL;
}

hd_block *hd_blocks_find(const void *address) { return find(address, 1); }

void hd_blocks_remove(hd_block *block) { tdelete(block, &tree, compare); }

hd_block *hd_blocks_add(hd_block block) {
    hd_block *kept = malloc(sizeof *kept);
    if (!kept) return NULL;
    *kept = block;
    hd_blocks_lock();
    hd_block *const *node = tsearch(kept, &tree, compare);
    bool is_indexed = node && *node == kept;
    hd_blocks_unlock();
    if (is_indexed) return kept;
    free(kept);
    return NULL;
}

// The pool's fields are left out: it changes them without the lock while a block is on none of its lists.
hd_block hd_blocks_overlapping(const void *address, size_t bytes) {
    hd_block copy = {.space = HD_PLAIN};
    hd_blocks_lock();
    const hd_block *found = find(address, bytes);
    if (found)
        copy = (hd_block){found->address, found->bytes,          found->capacity,      found->device,
                          found->space,   .state = found->state, .label = found->label};
    hd_blocks_unlock();
    return copy;
}

hd_block hd_locate(const void *pointer) {
    hd_block place = hd_blocks_overlapping(pointer, 1);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT && !place.device; family++) {
        hd_device_list *list = hd_devices_if_open(family);
        if (!list || !list->count || list->devices[0].forked || !hd_backends[family]->locate) continue;
        unsigned ordinal = 0;
        place.space = hd_backends[family]->locate(pointer, &ordinal);
        if (place.space != HD_PLAIN) place.device = &list->devices[ordinal < list->count ? ordinal : 0];
    }
    return place;
}

typedef struct {
    void (*visit)(const hd_block *block, void *context);
    void *context;
} visitor;

static void visit_node(const void *node, VISIT when, void *context) {
    const visitor *each = context;
    if (when == postorder || when == leaf) each->visit(*(const hd_block *const *)node, each->context);
}

void hd_blocks_visit(void (*visit)(const hd_block *block, void *context), void *context) {
    hd_blocks_lock();
    twalk_r(tree, visit_node, &(visitor){visit, context});
    hd_blocks_unlock();
}

uint64_t hd_blocks_watch(const void *address) {
    hd_blocks_lock();
    hd_block *block = hd_blocks_find(address);
    bool is_live = block && block->state != HD_BLOCK_FREED;
    if (is_live && !block->watch) block->watch = ++watches;
    uint64_t watch = is_live ? block->watch : 0;
    hd_blocks_unlock();
    return watch;
}

bool hd_blocks_is_watched(const void *address, uint64_t watch) {
    hd_blocks_lock();
    const hd_block *block = hd_blocks_find(address);
    bool is_same = block && block->watch == watch;
    hd_blocks_unlock();
    return is_same;
}

void hd_blocks_end_watch(hd_block *block) {
    if (block->watch) ended_watches++;
    block->watch = 0;
}

uint64_t hd_blocks_ended_watches(void) { return ended_watches; }
