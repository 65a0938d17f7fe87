#include "runtime/copy.h"

#include "runtime/arithmetic.h"
#include "runtime/devices.h"
#include "runtime/graphs/recording.h"
#include "runtime/pool.h"
#include "runtime/trace/trace.h"

#include <stdlib.h>
#include <string.h>

// Up to this size, a plain source is parked in pinned memory, so that the caller need not wait for the queue.
enum { MOST_STAGED_BYTES = 1 << 20, RELAY_BYTES = 8 << 20 };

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

// A vendor's stream never holds unfinished work on plain memory. That is why a plain source can be read at once.
static hd_status copy_on_stream(hd_queue *queue, const copy_request *copy) {
    hd_device *device = queue->device;
    if (!hd_is_known_to(&copy->to_place, device)) return copy_and_wait(device, queue->stream, copy);
    if (hd_is_known_to(&copy->from_place, device))
        return device->backend->copy(device, queue->stream, copy->to, copy->from, copy->bytes);
    // The owner of a shared stream may have queued a write to the source.
    if (copy->bytes > MOST_STAGED_BYTES || queue->shares_stream) return copy_and_wait(device, queue->stream, copy);
    return copy_through_stage(queue, copy);
}

// The device whose driver alone can reach that memory, or NULL.
static hd_device *keeper_of(const hd_block *place) {
    return place->space == HD_DEVICE && hd_has_streams(place->device) ? place->device : NULL;
}

static bool is_out_of_reach(const hd_block *place, const hd_device *device) {
    return keeper_of(place) && !hd_is_known_to(place, device);
}

static hd_status copy_by_keeper(const hd_block *place, void *to, const void *from, size_t bytes) {
    TRY(hd_device_check_fork(place->device));
    return copy_and_wait(place->device, NULL, &(copy_request){to, from, .bytes = bytes});
}

// Two drivers that do not know each other's memory pass it through the host's.
static hd_status relay(const copy_request *copy) {
    char *buffer = malloc(hd_min(copy->bytes, RELAY_BYTES));
    hd_status status = buffer ? HD_OK : hd_fail_no_memory();
    for (size_t done = 0; done < copy->bytes && status == HD_OK; done += RELAY_BYTES) {
        size_t bytes = hd_min(copy->bytes - done, RELAY_BYTES);
        status = copy_by_keeper(&copy->from_place, buffer, (const char *)copy->from + done, bytes);
        if (status == HD_OK) status = copy_by_keeper(&copy->to_place, (char *)copy->to + done, buffer, bytes);
    }
    free(buffer);
    return status;
}

static hd_status copy_for_another_device(hd_queue *queue, const copy_request *copy) {
    if (hd_has_streams(queue->device)) TRY(queue->device->backend->stream_wait(queue->device, queue->stream));
    const hd_block *kept = keeper_of(&copy->to_place) ? &copy->to_place : &copy->from_place;
    if (is_out_of_reach(&copy->from_place, kept->device)) return relay(copy);
    return copy_by_keeper(kept, copy->to, copy->from, copy->bytes);
}

static bool is_at_hand(const hd_block *place, const hd_device *device) {
    return place->space == HD_HOST ? hd_is_known_to(place, device) : place->device == device;
}

static void connect_to_keeper(hd_device *device, const hd_block *place) {
    hd_device *keeper = keeper_of(place);
    if (keeper && keeper != device && keeper->backend == device->backend && device->backend->connect)
        device->backend->connect(device, keeper);
}

static hd_status submit(hd_queue *queue, void *to, const void *from, size_t bytes, bool is_recorded) {
    if (!bytes) return HD_OK;
    copy_request copy = {to, from, bytes, hd_locate(to), hd_locate(from)};
    TRY(check(&copy));
    if (to == from) return HD_OK;
    hd_device *device = queue->device;
    if (is_recorded)
        return hd_recording_add_copy(queue, to, from, bytes,
                                     !is_at_hand(&copy.to_place, device) || !is_at_hand(&copy.from_place, device));
    if (is_out_of_reach(&copy.to_place, device) || is_out_of_reach(&copy.from_place, device))
        return copy_for_another_device(queue, &copy);
    connect_to_keeper(device, &copy.to_place);
    connect_to_keeper(device, &copy.from_place);
    if (hd_has_native_streams(device)) return copy_on_stream(queue, &copy);
    return device->backend->copy(device, queue->stream, to, from, bytes);
}

hd_status hd_await_plain(hd_queue *queue, const void *memory, size_t bytes) {
    hd_device *device = queue->device;
    return device->backend->await_plain ? device->backend->await_plain(device, queue->stream, memory, bytes) : HD_OK;
}

hd_status hd_copy_unrecorded(hd_queue *queue, void *to, const void *from, size_t bytes) {
    return submit(queue, to, from, bytes, false);
}

static hd_status queue_copy(hd_queue *queue, void *to, const void *from, size_t bytes) {
    if (!queue) return hd_fail_no_queue("hd_copy");
    TRY(hd_queue_begin(queue));
    hd_status status = submit(queue, to, from, bytes, queue->recording != NULL);
    if (status != HD_OK) hd_prefix_error(status, "hd_copy of %zu bytes on %s failed", bytes, queue->device->id);
    return hd_queue_end(queue, status);
}

hd_status hd_copy(hd_queue *queue, void *to, const void *from, size_t bytes) {
    return HD_TRACED_CALL(queue_copy, queue, to, from, bytes);
}
