#include "runtime/pool.h"

#include "runtime/arithmetic.h"
#include "runtime/checked/checked.h"
#include "runtime/queue.h"
#include "runtime/sanitizer.h"

#include <stdlib.h>

enum {
    SMALLEST_BLOCK = 256,
    LARGE_STEP = 2 << 20, // a huge page, and the GPUs' allocation unit
    BINS_PER_DOUBLING = 8,
    BIN_COUNT = 64 * BINS_PER_DOUBLING,
    SPACE_COUNT = HD_PLAIN,

    // A host that runs ahead of its device could free and allocate without bound. Past these, it waits.
    MOST_FENCED_BLOCKS = 64,
    MOST_FENCED_BYTES = 256 << 20,

    // With checks on, the latest blocks are not reused, so that a pointer to one is known to be stale.
    MOST_RESTING_BLOCKS = 1024,
    MOST_RESTING_BYTES = 256 << 20,

    IDLE_SHARE = 4, // at most a quarter of the device's memory lies idle here
};

typedef struct {
    hd_block *oldest, *newest;
    size_t blocks, bytes;
} block_line;

typedef struct {
    hd_block *bins[SPACE_COUNT][BIN_COUNT];
    size_t idle_bytes;
    block_line fenced; // freed, but maybe still in use
    block_line resting;
} device_pool;

static device_pool pools[HD_MAX_DEVICES];

static unsigned floor_log2(size_t value) { return 63 - (unsigned)__builtin_clzll(value); }

static size_t bin_width(size_t bytes) { return ((size_t)1 << floor_log2(bytes)) / BINS_PER_DOUBLING; }

// Large blocks are rounded by little, so that all of a device's memory can be had, and never past its limit. With
// checks on, a spare byte keeps a pointer to a block's end from being the start of its neighbour.
static size_t capacity_for(const hd_device *device, size_t bytes) {
    bytes += hd_checks_are_on();
    if (bytes <= SMALLEST_BLOCK) return SMALLEST_BLOCK;
    size_t rounded = hd_round_up(bytes, hd_min(LARGE_STEP, hd_max(SMALLEST_BLOCK, bin_width(bytes))));
    return rounded < device->info.max_alloc_bytes ? rounded : hd_round_up(bytes, SMALLEST_BLOCK);
}

bool hd_pool_suits(const hd_block *block, size_t bytes) {
    return bytes <= block->capacity &&
           block->capacity - capacity_for(block->device, bytes) < bin_width(block->capacity);
}

static hd_block **bin_for(device_pool *pool, hd_space space, size_t capacity) {
    size_t doubling = floor_log2(capacity), within = capacity / bin_width(capacity) - BINS_PER_DOUBLING;
    return &pool->bins[space][doubling * BINS_PER_DOUBLING + within];
}

static void push(hd_block **list, hd_block *block) {
    block->next = *list;
    *list = block;
}

static hd_block *pop(hd_block **list) {
    hd_block *block = *list;
    *list = block->next;
    return block;
}

// From here to make_idle, all need the lock. Blocks that they put on `surplus` have left the index.

static void join(block_line *line, hd_block *block) {
    block->next = NULL;
    *(line->oldest ? &line->newest->next : &line->oldest) = block;
    line->newest = block;
    line->blocks++;
    line->bytes += block->capacity;
}

static hd_block *take_oldest(block_line *line) {
    line->blocks--;
    line->bytes -= line->oldest->capacity;
    return pop(&line->oldest);
}

static hd_block *take_idle(device_pool *pool, hd_space space, size_t capacity) {
    hd_block **link = bin_for(pool, space, capacity);
    while (*link && (*link)->capacity < capacity) link = &(*link)->next;
    if (!*link) return NULL;
    pool->idle_bytes -= (*link)->capacity;
    return pop(link);
}

static void evict(hd_block *block, hd_block **surplus) {
    hd_blocks_remove(block);
    push(surplus, block);
}

// Largest first, since those cost the most to keep.
static void evict_down_to(device_pool *pool, size_t idle_bytes, hd_block **surplus) {
    for (int bin = BIN_COUNT - 1; bin >= 0 && pool->idle_bytes > idle_bytes; bin--) {
        for (int space = 0; space < SPACE_COUNT; space++) {
            while (pool->bins[space][bin] && pool->idle_bytes > idle_bytes) {
                pool->idle_bytes -= pool->bins[space][bin]->capacity;
                evict(pop(&pool->bins[space][bin]), surplus);
            }
        }
    }
}

static void put_in_bin(device_pool *pool, hd_block *block, hd_block **surplus) {
    size_t limit = block->device->info.memory_bytes / IDLE_SHARE;
    if (block->capacity > limit || hd_is_sanitized(block->device)) {
        evict(block, surplus);
        return;
    }
    evict_down_to(pool, limit - block->capacity, surplus);
    push(bin_for(pool, block->space, block->capacity), block);
    pool->idle_bytes += block->capacity;
}

static void make_idle(hd_block *block, hd_block **surplus) {
    device_pool *pool = &pools[block->device->slot];
    if (!hd_checks_are_on() || hd_is_sanitized(block->device)) {
        put_in_bin(pool, block, surplus);
        return;
    }
    while (pool->resting.oldest &&
           (pool->resting.blocks >= MOST_RESTING_BLOCKS || pool->resting.bytes >= MOST_RESTING_BYTES))
        put_in_bin(pool, take_oldest(&pool->resting), surplus);
    join(&pool->resting, block);
}

// Without the lock, since a driver may wait for the device here.
static void release_all(hd_block *blocks) {
    while (blocks) {
        hd_block *block = pop(&blocks);
        const hd_backend *backend = block->device->backend;
        if (block->fence) backend->event_destroy(block->device, block->fence);
        backend->release(block->device, block->space, block->address, block->capacity);
        free(block);
    }
}

void hd_pool_give(hd_block *block) {
    hd_block *surplus = NULL;
    hd_blocks_lock();
    make_idle(block, &surplus);
    hd_blocks_unlock();
    release_all(surplus);
}

hd_status hd_pool_give_after(hd_block *block, void *stream) {
    hd_device *device = block->device;
    if (device->backend->event_record(device, stream, false, &block->fence) != HD_OK) {
        hd_status status = device->backend->stream_wait(device, stream);
        hd_pool_give(block);
        return status;
    }

    hd_blocks_lock();
    join(&pools[device->slot].fenced, block);
    hd_blocks_unlock();
    return HD_OK;
}

// A fence fails only when the device has, and then no work is left to protect. The queues report that failure.
static void await_and_give(hd_block *block) {
    hd_message earlier;
    hd_save_error(&earlier);
    block->device->backend->event_wait(block->device, block->fence);
    hd_restore_error(HD_OK, &earlier);
    hd_pool_give(block);
}

void hd_pool_release_unused(hd_device *device) {
    device_pool *pool = &pools[device->slot];
    hd_block *surplus = NULL;
    hd_blocks_lock();
    for (size_t left = pool->fenced.blocks; left && pool->fenced.oldest; left--) {
        hd_block *block = take_oldest(&pool->fenced);
        hd_blocks_unlock();
        await_and_give(block);
        hd_blocks_lock();
    }
    while (pool->resting.oldest) evict(take_oldest(&pool->resting), &surplus);
    evict_down_to(pool, 0, &surplus);
    hd_blocks_unlock();
    release_all(surplus);
}

// Two blocks in flight keep the device busy while the host waits for the older.
static bool is_too_far_ahead(const device_pool *pool) {
    return pool->fenced.blocks >= MOST_FENCED_BLOCKS ||
           (pool->fenced.blocks >= 2 && pool->fenced.bytes >= MOST_FENCED_BYTES);
}

static hd_block *reuse(hd_device *device, hd_space space, size_t bytes) {
    device_pool *pool = &pools[device->slot];
    hd_block *block, *surplus = NULL;
    hd_blocks_lock();
    while (!(block = take_idle(pool, space, capacity_for(device, bytes))) && pool->fenced.oldest) {
        if (!device->backend->event_is_pending(device, pool->fenced.oldest->fence)) {
            make_idle(take_oldest(&pool->fenced), &surplus);
            continue;
        }
        if (!is_too_far_ahead(pool)) break;
        hd_block *oldest = take_oldest(&pool->fenced);
        hd_blocks_unlock();
        await_and_give(oldest);
        hd_blocks_lock();
    }
    if (block) {
        block->bytes = bytes;
        block->state = HD_BLOCK_LIVE;
    }
    hd_blocks_unlock();
    release_all(surplus);
    return block;
}

static hd_status allocate(hd_device *device, hd_space space, size_t capacity, void **memory) {
    hd_message earlier;
    hd_save_error(&earlier);
    hd_status status = device->backend->allocate(device, space, capacity, memory);
    if (status != HD_ERROR_MEMORY) return status;
    hd_queues_release_idle_memory(device);
    hd_restore_error(HD_OK, &earlier);
    hd_pool_release_unused(device);
    return device->backend->allocate(device, space, capacity, memory);
}

hd_status hd_pool_take(hd_device *device, hd_space space, size_t bytes, hd_block **out) {
    if (bytes > PTRDIFF_MAX / 2)
        return hd_fail(HD_ERROR_MEMORY, "no machine has that much; look for a negative or overflowed size");
    *out = reuse(device, space, bytes);
    if (*out) return HD_OK;

    void *memory;
    size_t capacity = hd_is_sanitized(device) ? hd_max(bytes, 1) : capacity_for(device, bytes);
    TRY(allocate(device, space, capacity, &memory));
    *out = hd_blocks_add((hd_block){memory, bytes, capacity, device, space, .state = HD_BLOCK_LIVE});
    if (*out) return HD_OK;
    device->backend->release(device, space, memory, capacity);
    if (!hd_blocks_overlapping(memory, capacity).device) return hd_fail_no_memory();
    return hd_fail(HD_ERROR_ARGUMENT, "memory that Heddle still tracks was freed behind its back; release hd_alloc's "
                                      "memory with hd_free, and call hd_unregister before freeing lent memory");
}
