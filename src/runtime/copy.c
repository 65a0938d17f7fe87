#include "runtime/devices.h"
#include "runtime/pool.h"
#include "runtime/queue.h"

#include <string.h>

// Up to this size, a plain source is parked in pinned memory, so that the caller need not wait for the queue.
enum { MOST_STAGED_BYTES = 1 << 20 };

typedef struct {
    void *to;
    const void *from;
    size_t bytes;
    hd_block to_place, from_place;
} copy_request;

static hd_status check_side(const char *side, const void *pointer, size_t bytes, const hd_block *place) {
    if (!pointer) return hd_fail(HD_ERROR_ARGUMENT, "the %s is NULL; check the result of its allocation", side);
    if (bytes > PTRDIFF_MAX) return hd_fail(HD_ERROR_ARGUMENT, "no block is that large; look for a negative size");
    if (!place->address) return HD_OK;
    if (place->state == HD_BLOCK_FREED)
        return hd_fail(HD_ERROR_ARGUMENT, "the %s %p was freed; copy before calling hd_free", side, pointer);
    size_t offset = (size_t)((const char *)pointer - place->address);
    if (offset + bytes > place->bytes)
        return hd_fail(HD_ERROR_ARGUMENT, "the %s starts at byte %zu of a block of %zu; copy less, or allocate more",
                       side, offset, place->bytes);
    return HD_OK;
}

static hd_status check(const copy_request *copy) {
    TRY(check_side("destination", copy->to, copy->bytes, &copy->to_place));
    TRY(check_side("source", copy->from, copy->bytes, &copy->from_place));
    uintptr_t to = (uintptr_t)copy->to, from = (uintptr_t)copy->from;
    if (to != from && (to < from ? from - to : to - from) < copy->bytes)
        return hd_fail(HD_ERROR_ARGUMENT, "the source and the destination overlap; copy through a third buffer");
    return HD_OK;
}

static hd_status copy_and_wait(hd_device *device, void *stream, const copy_request *copy) {
    TRY(device->backend->copy(device, stream, copy->to, copy->from, copy->bytes));
    return device->backend->stream_wait(device, stream);
}

static hd_status copy_through_stage(hd_queue *queue, const copy_request *copy) {
    hd_device *device = queue->device;
    hd_block *stage;
    TRY(hd_pool_take(device, HD_HOST, copy->bytes, &stage));
    memcpy(stage->address, copy->from, copy->bytes);
    hd_status status = device->backend->copy(device, queue->stream, copy->to, stage->address, copy->bytes);
    hd_blocks_lock();
    stage->state = HD_BLOCK_FREED;
    hd_blocks_unlock();
    if (status == HD_OK) return hd_pool_give_after(stage, queue->stream);
    hd_pool_give(stage);
    return status;
}

static bool is_known_to(const hd_block *place, const hd_device *device) {
    return place->device && place->device->backend == device->backend;
}

// A stream never holds unfinished work on plain memory. That is why a plain source can be read at once.
static hd_status copy_on_stream(hd_queue *queue, const copy_request *copy) {
    hd_device *device = queue->device;
    if (!is_known_to(&copy->to_place, device)) return copy_and_wait(device, queue->stream, copy);
    if (is_known_to(&copy->from_place, device))
        return device->backend->copy(device, queue->stream, copy->to, copy->from, copy->bytes);
    // The owner of a shared stream may have queued a write to the source.
    if (copy->bytes > MOST_STAGED_BYTES || queue->shares_stream) return copy_and_wait(device, queue->stream, copy);
    return copy_through_stage(queue, copy);
}

static hd_device *gpu_that_holds(const hd_block *place) {
    return place->space == HD_DEVICE && place->device->backend->is_gpu ? place->device : NULL;
}

static hd_status copy_at_once(hd_device *device, const copy_request *copy) {
    hd_device *gpu = gpu_that_holds(&copy->to_place);
    if (!gpu) gpu = gpu_that_holds(&copy->from_place);
    if (!gpu) return device->backend->copy(device, NULL, copy->to, copy->from, copy->bytes);
    TRY(hd_device_check_fork(gpu));
    return copy_and_wait(gpu, NULL, copy);
}

static hd_status submit(hd_queue *queue, void *to, const void *from, size_t bytes) {
    if (!bytes) return HD_OK;
    copy_request copy = {to, from, bytes, hd_locate(to), hd_locate(from)};
    TRY(check(&copy));
    if (to == from) return HD_OK;
    return hd_has_streams(queue->device) ? copy_on_stream(queue, &copy) : copy_at_once(queue->device, &copy);
}

hd_status hd_copy(hd_queue *queue, void *to, const void *from, size_t bytes) {
    if (!queue) return hd_fail_no_queue("hd_copy");
    TRY(hd_queue_begin(queue));
    hd_status status = submit(queue, to, from, bytes);
    if (status != HD_OK) hd_prefix_error(status, "hd_copy of %zu bytes on %s failed", bytes, queue->device->id);
    return hd_queue_end(queue, status);
}
