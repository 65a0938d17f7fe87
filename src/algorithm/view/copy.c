// Kernels do the rearranging. A side that they cannot reach passes through scratch memory in its own order.
#include "algorithm/view/transfer.h"
#include "runtime/arithmetic.h"
#include "runtime/views/shapes.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONG_RUN = 256 << 10, // bytes that are worth a call of the driver
    SCRATCH_ALIGNMENT = 256,
};

typedef struct {
    layout elements;
    span all;
    bool is_reached; // by kernels
    bool is_on_host;
} side;

static hd_status copy_now(hd_queue *queue, void *to, const void *from, size_t bytes) {
    (void)queue;
    memcpy(to, from, bytes);
    return HD_OK;
}

static void move_on_host(const shape *of, const layout *to, const layout *from) {
    transfer job = hd_transfer_between(of, to, from);
    hd_copy_each_run(NULL, &job, copy_now);
}

static hd_status send_packed(hd_queue *queue, const shape *of, span scratch, const layout *from, char *buffer) {
    layout packed = hd_packed_like(of, from, buffer);
    TRY(hd_library_wait_(queue));
    move_on_host(of, &packed, from);
    return hd_copy(queue, scratch.start, buffer, scratch.bytes);
}

static hd_status fetch_packed(hd_queue *queue, const shape *of, span scratch, const layout *to, char *buffer) {
    layout packed = hd_packed_like(of, to, buffer);
    TRY(hd_copy(queue, buffer, scratch.start, scratch.bytes));
    TRY(hd_library_wait_(queue));
    move_on_host(of, to, &packed);
    return HD_OK;
}

typedef enum { INTO_SCRATCH, OUT_OF_SCRATCH } direction;

static hd_status exchange(hd_queue *queue, const shape *of, const side *with, const layout *scratch, direction way) {
    transfer job = way == INTO_SCRATCH ? hd_transfer_between(of, scratch, &with->elements)
                                       : hd_transfer_between(of, &with->elements, scratch);
    if (with->is_reached) return hd_queue_transfer(queue, job);
    if (!job.axis_count || job.run_bytes >= LONG_RUN || !with->is_on_host || hd_library_is_recording_(queue))
        return hd_copy_each_run(queue, &job, hd_copy);

    span packed = hd_span_of(of, scratch);
    char *buffer = malloc(packed.bytes);
    if (!buffer)
        return hd_library_refuse_(queue, HD_ERROR_MEMORY,
                                  "the host has no %zu bytes to gather the elements in; copy in slices", packed.bytes);
    hd_status status = (way == INTO_SCRATCH ? send_packed : fetch_packed)(queue, of, packed, &with->elements, buffer);
    free(buffer);
    return status;
}

static hd_status copy_by_scratch(hd_queue *queue, const shape *of, const side *to, const side *from,
                                 bool stages_source) {
    size_t bytes = of->item_bytes;
    for (unsigned d = 0; d < of->rank; d++) bytes *= of->extents[d];
    size_t source_bytes = stages_source ? hd_round_up(bytes, SCRATCH_ALIGNMENT) : 0;
    void *scratch;
    TRY(hd_library_scratch_(queue, source_bytes + (to->is_reached ? 0 : bytes), &scratch));

    layout source = stages_source ? hd_packed_like(of, &from->elements, scratch) : from->elements;
    layout target = to->is_reached ? to->elements : hd_packed_like(of, &to->elements, (char *)scratch + source_bytes);
    if (stages_source) TRY(exchange(queue, of, from, &source, INTO_SCRATCH));
    TRY(hd_queue_transfer(queue, hd_transfer_between(of, &target, &source)));
    return to->is_reached ? HD_OK : exchange(queue, of, to, &target, OUT_OF_SCRATCH);
}

static bool overlap(span a, span b) {
    return (uintptr_t)a.start < (uintptr_t)b.start + b.bytes && (uintptr_t)b.start < (uintptr_t)a.start + a.bytes;
}

static hd_status copy_sides(hd_queue *queue, const shape *of, const side *to, const side *from) {
    transfer job = hd_transfer_between(of, &to->elements, &from->elements);
    if (overlap(to->all, from->all)) return copy_by_scratch(queue, of, to, from, true);
    if (!job.axis_count || (to->is_reached && from->is_reached)) return hd_queue_transfer(queue, job);
    if (!to->is_on_host || !from->is_on_host || hd_library_is_recording_(queue))
        return copy_by_scratch(queue, of, to, from, !from->is_reached);
    TRY(hd_library_wait_(queue));
    return hd_copy_each_run(NULL, &job, copy_now);
}

static hd_status examine(hd_queue *queue, const shape *of, hd_any_view_ view, side *out) {
    *out = (side){.elements.data = (char *)view.data,
                  .is_reached = hd_library_reaches_(queue, view.data),
                  .is_on_host = view.tag.space == HD_PLAIN || view.tag.space == HD_HOST};
    for (unsigned d = 0; d < of->rank; d++) out->elements.steps[d] = view.strides[d] * (ptrdiff_t)of->item_bytes;
    out->all = hd_span_of(of, &out->elements);
    return out->is_reached ? hd_library_check_memory_(queue, hd_view_label_(view.tag), out->all.start, out->all.bytes)
                           : HD_OK;
}

static hd_status check_and_copy(hd_queue *queue, hd_any_view_ to, hd_any_view_ from) {
    if (memcmp(to.extents, from.extents, to.rank * sizeof *to.extents) != 0)
        return hd_library_refuse_(
            queue, HD_ERROR_ARGUMENT,
            "the destination '%s' has extents %s, and the source '%s' has %s; take a slice of one, or permute it",
            hd_view_label_(to.tag), hd_extents_of(to).text, hd_view_label_(from.tag), hd_extents_of(from).text);
    for (unsigned d = 0; d < to.rank; d++)
        if (!to.extents[d] || !to.item_bytes) return HD_OK;
    shape of = {to.rank, to.extents, to.item_bytes};
    side target, source;
    TRY(examine(queue, &of, to, &target));
    TRY(examine(queue, &of, from, &source));
    if (memcmp(&target.elements, &source.elements, sizeof(layout)) == 0) return HD_OK;
    return copy_sides(queue, &of, &target, &source);
}

hd_status hd_view_copy_(hd_queue *queue, hd_any_view_ to, hd_any_view_ from) {
    TRY(hd_library_begin_(queue, "hd_view_copy", HD_ARGUMENTS(queue, to.data, from.data)));
    check_and_copy(queue, to, from);
    return hd_library_end_(queue);
}
