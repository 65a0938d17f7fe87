#include "runtime/messages.h"

#include "image/messages.h"
#include "runtime/arithmetic.h"
#include "runtime/checked/checked.h"
#include "runtime/pool.h"
#include "runtime/print.h"
#include "runtime/process.h"
#include "text/sizes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_BYTES = 8 << 20, MOST_BYTES = 1 << 30, WORD = sizeof(uint64_t) };

struct hd_messages {
    hd_block *on_device, *on_host;
    hd_ledger *stage; // pinned, for copies to and from the device's
    hd_mailbox *mailbox;
    uint32_t mark, capacity; // as in the ledger, where a stray store could change them
    unsigned shown_failures;
};

static hd_status read_capacity(uint32_t *words) {
    const char *text = getenv("HEDDLE_PRINTF_SIZE");
    uint64_t bytes = USUAL_BYTES;
    if (!hd_parse_size(text, &bytes) || bytes > MOST_BYTES)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "HEDDLE_PRINTF_SIZE is \"%.100s\"; set it to a size up to 1G, such as 500K or 64M, or unset it",
                       text);
    *words = (uint32_t)(bytes / WORD);
    return HD_OK;
}

// Far from the last one, and from the small numbers and text that fill old records.
static uint32_t new_mark(void) {
    static _Atomic uint32_t count;
    return ++count * 0x9e3779b1U | 1U << 31;
}

static hd_status wait_for_stream(hd_queue *queue) {
    hd_device *device = queue->device;
    return hd_has_streams(device) ? device->backend->stream_wait(device, queue->stream) : HD_OK;
}

static hd_status copy_ledger(hd_queue *queue, void *to, const void *from) {
    return queue->device->backend->copy(queue->device, queue->stream, to, from, sizeof(hd_ledger));
}

// Empties the records, in the stage. The mailbox is always as a kernel with this mark has left it.
static void start_records(hd_messages *messages) {
    hd_ledger *stage = messages->stage;
    stage->mailbox = messages->mailbox;
    stage->mark = messages->mark = new_mark();
    stage->capacity = messages->capacity;
    stage->used = 0;
    stage->dropped = (hd_tally){0};
    messages->mailbox->drop_mark = messages->mailbox->records[0] = 0;
}

static void start_failures(hd_messages *messages) {
    memset(messages->stage->keys, 0, sizeof messages->stage->keys);
    memset(messages->stage->failed, 0, sizeof messages->stage->failed);
    for (unsigned i = 0; i < HD_MOST_FAILURES; i++)
        memset(&messages->mailbox->failures[i], 0, offsetof(hd_failure, text));
    messages->shown_failures = 0;
}

static void give_back(hd_block *block) {
    if (!block) return;
    hd_blocks_lock();
    block->state = HD_BLOCK_FREED;
    hd_blocks_unlock();
    hd_pool_give(block);
}

static void destroy(hd_messages *messages, const hd_device *device) {
    if (messages && !device->forked) give_back(messages->on_device), give_back(messages->on_host);
    free(messages);
}

static hd_status set_up(hd_queue *queue, hd_messages *messages) {
    TRY(read_capacity(&messages->capacity));
    size_t lead = hd_round_up(sizeof(hd_ledger), WORD), record_bytes = hd_max(1, messages->capacity) * WORD;
    TRY(hd_pool_take(queue->device, HD_DEVICE, sizeof(hd_ledger), &messages->on_device));
    TRY(hd_pool_take(queue->device, HD_HOST, lead + sizeof(hd_mailbox) + record_bytes, &messages->on_host));
    messages->stage = (void *)messages->on_host->address;
    messages->mailbox = (void *)(messages->on_host->address + lead);
    start_records(messages);
    start_failures(messages);
    return copy_ledger(queue, messages->on_device->address, messages->stage);
}

hd_status hd_messages_attach(hd_queue *queue, hd_launch_block *block) {
    if (!queue->messages) {
        hd_messages *messages = calloc(1, sizeof *messages);
        hd_status status = messages ? set_up(queue, messages) : hd_fail_no_memory();
        if (status != HD_OK) {
            destroy(messages, queue->device);
            return hd_prefix_error(status, "it has no buffer for printf and assert");
        }
        if (hd_has_streams(queue->device)) hd_process_show_messages_at_exit();
        queue->messages = messages;
    }
    block->messages = queue->messages->on_device->address;
    return HD_OK;
}

void hd_messages_release(hd_queue *queue) { destroy(queue->messages, queue->device); }

static uint64_t total(hd_tally tally) { return (uint64_t)tally.high << 32 | tally.low; }

static void show_output(const hd_messages *messages, const char *device) {
    hd_message complaint;
    hd_print_records(stdout, messages->mailbox->records, messages->capacity, messages->mark, &complaint);
    fflush(stdout);
    if (*complaint.text) fprintf(stderr, "heddle: on %s, %s\n", device, complaint.text);
    if (messages->mailbox->drop_mark != messages->mark) return;
    char calls[32] = "some calls"; // a device that has failed cannot be asked
    uint64_t dropped = total(messages->stage->dropped);
    if (dropped) snprintf(calls, sizeof calls, "%" PRIu64 " call%s", dropped, dropped == 1 ? "" : "s");
    fprintf(stderr,
            "heddle: on %s, %s of printf did not fit in the buffer of %u KiB; print less between waits, or raise "
            "HEDDLE_PRINTF_SIZE\n",
            device, calls, messages->capacity / (1024 / WORD));
}

static void describe_failure(const hd_messages *messages, unsigned place, const hd_device *device, hd_message *to) {
    const hd_failure *failure = &messages->mailbox->failures[place];
    hd_message_append(to, "%.*s on %s, at item %s%" PRIu64, HD_FAILURE_BYTES, (const char *)failure->text, device->id,
                      failure->dimensions > 1 ? "(" : "", failure->item[0]);
    for (unsigned d = 1; d < hd_min(failure->dimensions, 3); d++) hd_message_append(to, ", %" PRIu64, failure->item[d]);
    if (failure->dimensions > 1) hd_message_append(to, ")");
    uint64_t items = total(messages->stage->failed[place]), unplaced = total(messages->stage->failed[place + 1]);
    if (items > 1) hd_message_append(to, " and %" PRIu64 " more", items - 1);
    if (failure->view.rank) {
        hd_message_append(to, ": ");
        hd_describe_view_fault(&failure->view, device, to);
    }
    if (place + 1 == HD_MOST_FAILURES && unplaced)
        hd_message_append(to, "; items that failed yet other assertions: %" PRIu64, unplaced);
}

static void show_failures(hd_messages *messages, const hd_device *device, hd_message *all) {
    for (unsigned place = 0; place < HD_MOST_FAILURES; place++) {
        if (!messages->mailbox->failures[place].dimensions) continue;
        hd_message line = {""};
        describe_failure(messages, place, device, &line);
        if (all) hd_message_append(all, "%s%s", *all->text ? "\n" : "", line.text);
        if (place < messages->shown_failures) continue;
        fprintf(stderr, "heddle: %s\n", line.text);
        messages->shown_failures = place + 1;
    }
}

static bool has_news(const hd_messages *messages, unsigned known_failures) {
    const hd_mailbox *mailbox = messages->mailbox;
    return (uint32_t)mailbox->records[0] == messages->mark || mailbox->drop_mark == messages->mark ||
           (known_failures < HD_MOST_FAILURES && mailbox->failures[known_failures].dimensions);
}

static hd_status transfer(hd_queue *queue, void *to, const void *from) {
    TRY(copy_ledger(queue, to, from));
    return wait_for_stream(queue);
}

// The first transfer also waits for whatever another thread has queued meanwhile.
static hd_status deliver(hd_queue *queue, hd_message *failures) {
    hd_messages *messages = queue->messages;
    if (!has_news(messages, failures ? 0 : messages->shown_failures)) return HD_OK;
    hd_status status = transfer(queue, messages->stage, messages->on_device->address);
    show_output(messages, queue->device->id);
    show_failures(messages, queue->device, failures);
    start_records(messages);
    if (failures) start_failures(messages);
    return status == HD_OK ? transfer(queue, messages->on_device->address, messages->stage) : status;
}

hd_status hd_messages_show(hd_queue *queue) { return deliver(queue, NULL); }

hd_status hd_messages_collect(hd_queue *queue, hd_message *failures) {
    *failures->text = '\0';
    return deliver(queue, failures);
}
