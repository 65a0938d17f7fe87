// hd_constant_set only notes the value. Each queue has a table in the device's memory for each image that reads
// constants, and a launch first brings that table up to date, on its own stream. So no write can meet a running
// kernel, and no lock that constructors take is held across a call of a driver.
#include "runtime/constants.h"

#include "runtime/copy.h"
#include "runtime/graphs/recording.h"
#include "runtime/module.h"
#include "runtime/pool.h"
#include "runtime/trace/trace.h"
#include "runtime/variables.h"

#include <heddle/constant.h>
#include <stdlib.h>
#include <string.h>

typedef struct hd_constant_table {
    struct hd_constant_table *next;
    hd_image_in_use of;
    hd_block *memory;
    bool is_filled;
    uint64_t changes; // those up to this one are in it
} table;

// Slots from `first` up to `end`.
typedef struct {
    uint32_t first, end;
} slot_span;

static uint64_t end_of(const hd_variable_slot *slot) { return slot->offset + slot->bytes; }

static hd_status give_back(hd_queue *queue, hd_block *block, bool may_be_in_use) {
    hd_blocks_lock();
    block->state = HD_BLOCK_FREED;
    hd_blocks_unlock();
    if (may_be_in_use && hd_has_streams(queue->device)) return hd_pool_give_after(block, queue->stream);
    hd_pool_give(block);
    return HD_OK;
}

void hd_constants_release(hd_queue *queue) {
    for (table *each = queue->constants, *next; each; each = next) {
        next = each->next;
        if (!queue->device->forked) give_back(queue, each->memory, false);
        free(each);
    }
    queue->constants = NULL;
}

static hd_status drop_tables_of_unloaded_modules(hd_queue *queue) {
    for (table **link = &queue->constants; *link;) {
        table *each = *link;
        if (hd_module_is_loaded(each->of.serial)) {
            link = &each->next;
            continue;
        }
        hd_block *memory = each->memory;
        *link = each->next;
        free(each);
        TRY(give_back(queue, memory, true));
    }
    return HD_OK;
}

// On failure `*out` stays NULL.
static hd_status find_table(hd_queue *queue, hd_image_in_use of, table **out) {
    for (*out = queue->constants; *out; *out = (*out)->next)
        if ((*out)->of.serial == of.serial && (*out)->of.image == of.image) return HD_OK;

    TRY(drop_tables_of_unloaded_modules(queue));
    table *made = malloc(sizeof *made);
    if (!made) return hd_fail_no_memory();
    *made = (table){queue->constants, .of = of};
    uint64_t bytes = end_of(&of.image->variables[of.image->variable_count - 1]);
    hd_status status = hd_pool_take(queue->device, HD_DEVICE, bytes, &made->memory);
    if (status == HD_OK)
        *out = queue->constants = made;
    else
        free(made);
    return status;
}

static hd_status get_value(const table *in, uint32_t slot, hd_variable_value *out) {
    return hd_variable_get(in->memory->device, in->of.variables[slot], in->of.image->variables[slot].bytes, out);
}

// The compiler puts small variables first, so a large one that has not changed is seldom inside the span.
static hd_status find_stale_slots(const table *in, slot_span *out) {
    *out = (slot_span){0};
    for (uint32_t slot = 0; slot < in->of.image->variable_count; slot++) {
        hd_variable_value value;
        TRY(get_value(in, slot, &value));
        if (in->is_filled && value.change <= in->changes) continue;
        if (!out->end) out->first = slot;
        out->end = slot + 1;
    }
    return HD_OK;
}

static hd_status write_slots(const table *of, slot_span span, char *to) {
    const hd_variable_slot *slots = of->of.image->variables;
    hd_status status = HD_OK;
    hd_modules_lock();
    for (uint32_t slot = span.first; slot < span.end && status == HD_OK; slot++) {
        hd_variable_value value = {0};
        status = get_value(of, slot, &value);
        char *place = to + (slots[slot].offset - slots[span.first].offset);
        if (value.bytes)
            memcpy(place, value.bytes, slots[slot].bytes);
        else
            memset(place, 0, slots[slot].bytes);
    }
    hd_modules_unlock();
    return status;
}

static hd_status send_slots(hd_queue *queue, const table *of, slot_span span) {
    hd_device *device = queue->device;
    const hd_variable_slot *slots = of->of.image->variables;
    char *to = of->memory->address + slots[span.first].offset;
    if (!hd_has_streams(device)) return write_slots(of, span, to);

    size_t bytes = end_of(&slots[span.end - 1]) - slots[span.first].offset;
    hd_block *stage;
    TRY(hd_pool_take(device, HD_HOST, bytes, &stage));
    hd_status status = write_slots(of, span, stage->address);
    if (status == HD_OK) status = device->backend->copy(device, queue->stream, to, stage->address, bytes);
    hd_status given = give_back(queue, stage, status == HD_OK);
    return status == HD_OK ? given : status;
}

static hd_status refresh(hd_queue *queue, table *stale) {
    slot_span span;
    hd_modules_lock();
    uint64_t changes = hd_variable_changes();
    hd_status status = find_stale_slots(stale, &span);
    hd_modules_unlock();
    TRY(status);
    if (span.end) TRY(send_slots(queue, stale, span));
    stale->is_filled = true;
    stale->changes = changes;
    return HD_OK;
}

hd_status hd_constants_attach(hd_queue *queue, const hd_kernel_record *kernel, hd_launch_block *block) {
    table *found;
    hd_status status = find_table(queue, hd_module_image(kernel, queue->device), &found);
    if (!found) return status;
    if (!found->is_filled || found->changes != hd_variable_changes()) TRY(refresh(queue, found));
    block->constants = found->memory->address;
    return HD_OK;
}

static hd_status note_value(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    TRY(hd_await_plain(queue, value, bytes));
    hd_modules_lock();
    hd_status status = hd_variable_set(queue->device, constant, value, bytes);
    hd_modules_unlock();
    return status;
}

static hd_status record(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    hd_modules_lock();
    hd_status status = hd_variable_check(constant, bytes);
    hd_modules_unlock();
    return status == HD_OK ? hd_recording_add_constant(queue, constant, value, bytes) : status;
}

static hd_status set(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    if (!value) return hd_fail(HD_ERROR_ARGUMENT, "the value is NULL; pass its address");
    if (queue->recording) return record(queue, constant, value, bytes);
    if (!bytes || (hd_locate(value).space == HD_PLAIN && !queue->shares_stream))
        return note_value(queue, constant, value, bytes);

    // Queued work may still write the value.
    void *fetched = malloc(bytes);
    if (!fetched) return hd_fail_no_memory();
    hd_status status = hd_copy(queue, fetched, value, bytes);
    if (status == HD_OK) status = note_value(queue, constant, fetched, bytes);
    free(fetched);
    return status;
}

static hd_status queue_set(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    if (!queue) return hd_fail_no_queue("hd_constant_set");
    TRY(hd_queue_begin(queue));
    hd_status status = set(queue, constant, value, bytes);
    if (status != HD_OK) hd_prefix_error(status, "hd_constant_set on %s failed", queue->device->id);
    return hd_queue_end(queue, status);
}

hd_status hd_constant_set_(hd_queue *queue, const void *constant, const void *value, size_t bytes) {
    return HD_TRACED(HD_TRACE_CALL, "hd_constant_set", queue_set, queue, constant, value, bytes);
}
