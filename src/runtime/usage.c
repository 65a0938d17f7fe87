#include "runtime/usage.h"

#include "runtime/arithmetic.h"
#include "runtime/labels.h"
#include "runtime/memory.h"
#include "runtime/queue.h"
#include "runtime/trace/trace.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_LISTED = 20 };

static hd_usage usages[HD_MAX_DEVICES][HD_PLAIN];

static hd_usage_change change_of(const hd_block *block) {
    return (hd_usage_change){*block, usages[block->device->slot][block->space].live_bytes};
}

void hd_usage_trace(hd_trace_kind kind, const hd_usage_change *change) {
    if (!hd_is_tracing()) return;
    const hd_block *block = &change->block;
    hd_trace_tell_(&(hd_trace_event){kind, hd_trace_thread(), hd_now_ns(),
                                     .name = block->label ? hd_label_text(block->label) : NULL,
                                     .device = block->device->id, .address = (uintptr_t)block->address,
                                     .bytes = block->bytes, .live_bytes = change->live_bytes, .space = block->space});
}

void hd_usage_add(hd_block *block) {
    hd_blocks_lock();
    hd_usage *usage = &usages[block->device->slot][block->space];
    usage->live_bytes += block->bytes;
    usage->peak_bytes = hd_max(usage->peak_bytes, usage->live_bytes);
    block->is_programs = true;
    block->label = HD_NO_LABEL;
    hd_usage_change change = change_of(block);
    hd_blocks_unlock();
    hd_usage_trace(HD_TRACE_ALLOCATE, &change);
}

hd_usage_change hd_usage_remove(hd_block *block) {
    if (block->is_programs) usages[block->device->slot][block->space].live_bytes -= block->bytes;
    block->is_programs = false;
    return change_of(block);
}

hd_status hd_memory_usage(hd_queue *queue, hd_space space, hd_usage *out) {
    if (!queue) return hd_fail_no_queue("hd_memory_usage");
    if (!out) return hd_fail(HD_ERROR_ARGUMENT, "hd_memory_usage needs the address of an hd_usage, not NULL");
    TRY(hd_check_space("hd_memory_usage", space));
    hd_blocks_lock();
    *out = usages[queue->device->slot][space];
    hd_blocks_unlock();
    return HD_OK;
}

static hd_status set_label(const void *memory, const char *label) {
    uint32_t number;
    TRY(hd_label_number(label, &number));
    hd_blocks_lock();
    hd_block *block = hd_blocks_find(memory);
    if (!block || !block->is_programs) {
        hd_blocks_unlock();
        return hd_fail(HD_ERROR_ARGUMENT,
                       "hd_set_label cannot label %p; pass it memory from hd_alloc that is not freed", memory);
    }
    block->label = number;
    hd_usage_change change = change_of(block);
    hd_blocks_unlock();
    if (number) hd_usage_trace(HD_TRACE_LABEL, &change);
    return HD_OK;
}

hd_status hd_set_label(const void *memory, const char *label) { return HD_TRACED_CALL(set_label, memory, label); }

typedef struct {
    size_t count, bytes;
    hd_block largest[MOST_LISTED + 1]; // the last takes what falls out
} leak_list;

static void note_leak(const hd_block *block, void *context) {
    leak_list *leaks = context;
    if (!block->is_programs) return;
    size_t place = hd_min(leaks->count++, MOST_LISTED);
    for (; place && leaks->largest[place - 1].bytes < block->bytes; place--)
        leaks->largest[place] = leaks->largest[place - 1];
    leaks->largest[place] = *block;
    leaks->bytes += block->bytes;
}

void hd_usage_list_leaks(void) {
    leak_list leaks = {0};
    hd_blocks_visit(note_leak, &leaks);
    if (!leaks.count) return;
    fprintf(stderr, "heddle: %zu bytes in %zu block%s were never freed; call hd_free or hd_view_destroy on:\n",
            leaks.bytes, leaks.count, leaks.count == 1 ? "" : "s");
    for (const hd_block *each = leaks.largest; each < leaks.largest + hd_min(leaks.count, MOST_LISTED); each++) {
        const char *quote = each->label ? "'" : "";
        fprintf(stderr, "  %s%s%s: %zu bytes of %s memory on %s\n", quote,
                each->label ? hd_label_text(each->label) : "no label", quote, each->bytes, hd_space_name(each->space),
                each->device->id);
    }
    if (leaks.count > MOST_LISTED) fprintf(stderr, "  and %zu more, none of them larger\n", leaks.count - MOST_LISTED);
}
