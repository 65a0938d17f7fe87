#include "runtime/memory.h"

#include "runtime/checked/checked.h"
#include "runtime/devices.h"
#include "runtime/graphs/recording.h"
#include "runtime/library.h"
#include "runtime/pool.h"
#include "runtime/queue.h"
#include "runtime/trace/trace.h"
#include "runtime/usage.h"

#include <stdlib.h>
#include <string.h>

enum { POISON = 0xff }; // a NaN in each floating type

const char *hd_space_name(hd_space space) {
    static const char *const names[] = {"HD_DEVICE", "HD_HOST", "HD_SHARED", "HD_PLAIN"};
    return (unsigned)space <= HD_PLAIN ? names[space] : "unknown";
}

hd_status hd_check_space(const char *call, hd_space space) {
    if ((unsigned)space < HD_PLAIN) return HD_OK;
    return hd_fail(HD_ERROR_ARGUMENT, "%s was given space %d; use HD_DEVICE, HD_HOST or HD_SHARED", call, (int)space);
}

hd_status hd_allocate(hd_queue *queue, hd_space space, size_t bytes, const char *call, void **memory) {
    *memory = NULL;
    if (!queue) return hd_fail_no_queue(call);
    TRY(hd_check_space(call, space));
    TRY(hd_recording_refuse(queue, call, "allocate before hd_record_begin"));
    hd_block *block = NULL;
    hd_status status = hd_device_check_fork(queue->device);
    if (status == HD_OK) status = hd_pool_take(queue->device, space, bytes, &block);
    if (status != HD_OK)
        return hd_prefix_error(status, "cannot allocate %zu bytes of %s memory on %s", bytes, hd_space_name(space),
                               queue->device->id);
    hd_usage_add(block);
    *memory = block->address;
    return HD_OK;
}

static void *allocate_poisoned(hd_queue *queue, hd_space space, size_t bytes) {
    void *memory;
    hd_allocate(queue, space, bytes, "hd_alloc", &memory);
    if (memory && hd_checks_are_on() && !hd_has_native_streams(queue->device)) memset(memory, POISON, bytes);
    return memory;
}

void *hd_alloc(hd_queue *queue, hd_space space, size_t bytes) {
    return HD_TRACED_CALL(allocate_poisoned, queue, space, bytes);
}

static void *allocate_in_order(hd_queue *queue, hd_space space, size_t bytes) {
    bool may_reuse = space == HD_DEVICE && !queue->recording && !queue->device->forked;
    hd_block *spare = may_reuse && hd_has_streams(queue->device) ? hd_spares_take(queue, bytes) : NULL;
    if (!spare) return allocate_poisoned(queue, space, bytes);
    hd_usage_add(spare);
    return spare->address;
}

void *hd_library_alloc_in_order_(hd_queue *queue, hd_space space, size_t bytes) {
    return HD_TRACED(HD_TRACE_CALL, "hd_alloc", allocate_in_order, queue, space, bytes);
}

static hd_status check_freeable(const hd_block *block, const char *memory, const hd_device *device) {
    if (!block)
        return hd_fail(HD_ERROR_ARGUMENT, "it did not come from hd_alloc, or was freed already; release each pointer "
                                          "once, with the allocator that gave it");
    if (block->state == HD_BLOCK_LENT)
        return hd_fail(HD_ERROR_ARGUMENT, "it was lent by hd_register; take it back with hd_unregister");
    if (block->state == HD_BLOCK_FREED) return hd_fail(HD_ERROR_ARGUMENT, "it was freed already; free it only once");
    if (block->address != memory)
        return hd_fail(HD_ERROR_ARGUMENT, "it points %td bytes into a block; pass the pointer that hd_alloc gave",
                       memory - block->address);
    if (block->device != device)
        return hd_fail(HD_ERROR_ARGUMENT, "it belongs to %s, not %s; free it through a queue of that device",
                       block->device->id, device->id);
    return HD_OK;
}

typedef hd_status keeper(hd_queue *queue, hd_block *block);

static hd_status free_block(hd_queue *queue, void *memory, keeper *keep) {
    hd_blocks_lock();
    hd_block *block = hd_blocks_find(memory);
    hd_status status = check_freeable(block, memory, queue->device);
    if (status != HD_OK) {
        hd_blocks_unlock();
        return status;
    }
    block->state = HD_BLOCK_FREED;
    hd_blocks_end_watch(block);
    hd_usage_change change = hd_usage_remove(block);
    hd_blocks_unlock();
    hd_usage_trace(HD_TRACE_FREE, &change);
    return queue->device->forked ? HD_OK : keep(queue, block);
}

static void release_to(keeper *keep, hd_queue *queue, void *memory) {
    if (!memory) return;
    if (!queue) {
        hd_fail_no_queue("hd_free");
        return;
    }
    hd_status status = hd_recording_refuse(queue, "hd_free", "free the memory after the graph's last launch");
    if (status == HD_OK) status = free_block(queue, memory, keep);
    if (status != HD_OK) hd_queue_record(queue, hd_prefix_error(status, "hd_free cannot free %p", memory));
}

static void release(hd_queue *queue, void *memory) { release_to(hd_queue_give_to_pool, queue, memory); }
static void release_in_order(hd_queue *queue, void *memory) { release_to(hd_spares_keep, queue, memory); }

void hd_free(hd_queue *queue, void *memory) { HD_TRACED_VOID(__func__, release, queue, memory); }
void hd_library_free_in_order_(hd_queue *queue, void *memory) {
    HD_TRACED_VOID("hd_free", release_in_order, queue, memory);
}

static void trim(hd_queue *queue) {
    if (!queue) hd_fail_no_queue("hd_pool_trim");
    if (!queue || queue->device->forked) return;
    pthread_mutex_lock(&queue->order);
    hd_spares_release(queue);
    hd_scratch_release(queue);
    pthread_mutex_unlock(&queue->order);
    hd_queues_release_idle_memory(queue->device);
    hd_pool_release_unused(queue->device);
}

void hd_pool_trim(hd_queue *queue) { HD_TRACED_VOID(__func__, trim, queue); }

static hd_status lend(hd_device *device, void *memory, size_t bytes) {
    if (!memory || !bytes || bytes > UINTPTR_MAX - (uintptr_t)memory)
        return hd_fail(HD_ERROR_ARGUMENT, "that is no region of memory; pass a pointer and a size above 0");
    TRY(hd_device_check_fork(device));
    hd_block *loan = hd_blocks_add((hd_block){memory, bytes, bytes, device, HD_HOST, .state = HD_BLOCK_LENT});
    if (!loan) {
        hd_block other = hd_blocks_overlapping(memory, bytes);
        if (!other.device) return hd_fail_no_memory();
        return hd_fail(HD_ERROR_ARGUMENT, "it overlaps memory that %s; register only ordinary memory, and only once",
                       other.state == HD_BLOCK_LENT ? "is registered already" : "hd_alloc gave");
    }
    hd_status status = device->backend->pin ? device->backend->pin(device, memory, bytes) : HD_OK;
    if (status == HD_OK) return HD_OK;
    hd_blocks_lock();
    hd_blocks_remove(loan);
    hd_blocks_unlock();
    free(loan);
    return status;
}

static hd_status register_memory(hd_queue *queue, void *memory, size_t bytes) {
    if (!queue) return hd_fail_no_queue("hd_register");
    hd_status status = lend(queue->device, memory, bytes);
    if (status == HD_OK) return HD_OK;
    return hd_prefix_error(status, "cannot lend %zu bytes at %p to %s", bytes, memory, queue->device->id);
}

hd_status hd_register(hd_queue *queue, void *memory, size_t bytes) {
    return HD_TRACED_CALL(register_memory, queue, memory, bytes);
}

static hd_status unregister_memory(hd_queue *queue, void *memory) {
    if (!queue) return hd_fail_no_queue("hd_unregister");
    TRY(hd_recording_refuse(queue, "hd_unregister", "take the memory back after the graph's last launch"));
    hd_device *device = queue->device;
    hd_status drained = hd_queue_drain(queue);

    hd_blocks_lock();
    hd_block *loan = hd_blocks_find(memory);
    bool is_loan = loan && loan->state == HD_BLOCK_LENT && loan->address == memory && loan->device == device;
    if (is_loan) {
        hd_blocks_end_watch(loan);
        hd_blocks_remove(loan);
    }
    hd_blocks_unlock();
    if (!is_loan)
        return hd_fail(HD_ERROR_ARGUMENT, "%p is not lent to %s; pass hd_unregister the pointer that hd_register took",
                       memory, device->id);
    free(loan);
    if (device->backend->unpin && !device->forked) TRY(device->backend->unpin(device, memory));
    return drained;
}

hd_status hd_unregister(hd_queue *queue, void *memory) { return HD_TRACED_CALL(unregister_memory, queue, memory); }

hd_space hd_pointer_space(hd_queue *queue, const void *pointer) {
    if (!queue) {
        hd_fail_no_queue("hd_pointer_space");
        return HD_PLAIN;
    }
    hd_block place = hd_locate(pointer);
    if (!hd_is_known_to(&place, queue->device) || place.state == HD_BLOCK_FREED) return HD_PLAIN;
    return place.space == HD_DEVICE && place.device != queue->device ? HD_PLAIN : place.space;
}
