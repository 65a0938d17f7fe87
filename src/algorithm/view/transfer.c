#include "algorithm/view/transfer.h"

#include "algorithm/library.h"

#include <stdlib.h>
#include <string.h>

// The dimensions, from the shortest step to the longest.
static void order_by_step(const shape *of, const layout *elements, unsigned order[HD_MOST_RANK_]) {
    for (unsigned d = 0; d < of->rank; d++) {
        unsigned place = d;
        for (; place && labs(elements->steps[order[place - 1]]) > labs(elements->steps[d]); place--)
            order[place] = order[place - 1];
        order[place] = d;
    }
}

static void add_axis(transfer *job, axis next) {
    if (next.to < 0) {
        job->to += next.to * (ptrdiff_t)(next.extent - 1);
        job->from += next.from * (ptrdiff_t)(next.extent - 1);
        next = (axis){next.extent, -next.to, -next.from};
    }
    axis *last = job->axis_count ? &job->axes[job->axis_count - 1] : NULL;
    if (!last && next.to == (ptrdiff_t)job->run_bytes && next.from == next.to)
        job->run_bytes *= next.extent;
    else if (last && next.to == last->to * (ptrdiff_t)last->extent && next.from == last->from * (ptrdiff_t)last->extent)
        last->extent *= next.extent;
    else
        job->axes[job->axis_count++] = next;
}

transfer hd_transfer_between(const shape *of, const layout *to, const layout *from) {
    transfer job = {to->data, from->data, of->item_bytes, .axis_count = 0};
    unsigned order[HD_MOST_RANK_];
    order_by_step(of, to, order);
    for (const unsigned *d = order; d < order + of->rank; d++)
        if (of->extents[*d] > 1) add_axis(&job, (axis){of->extents[*d], to->steps[*d], from->steps[*d]});
    return job;
}

span hd_span_of(const shape *of, const layout *elements) {
    span all = {elements->data, of->item_bytes};
    for (unsigned d = 0; d < of->rank; d++) {
        ptrdiff_t reach = elements->steps[d] * (ptrdiff_t)(of->extents[d] - 1);
        if (reach < 0) all.start += reach;
        all.bytes += (size_t)labs(reach);
    }
    return all;
}

layout hd_packed_like(const shape *of, const layout *model, char *memory) {
    layout packed = {.data = memory};
    unsigned order[HD_MOST_RANK_];
    order_by_step(of, model, order);
    ptrdiff_t step = (ptrdiff_t)of->item_bytes;
    for (const unsigned *d = order; d < order + of->rank; d++) {
        packed.steps[*d] = model->steps[*d] < 0 ? -step : step;
        if (model->steps[*d] < 0) packed.data += step * (ptrdiff_t)(of->extents[*d] - 1);
        step *= (ptrdiff_t)of->extents[*d];
    }
    return packed;
}

static hd_status copy_below(hd_queue *queue, const transfer *job, run_copier *copy, unsigned axes, char *to,
                            const char *from) {
    if (!axes) return copy(queue, to, from, job->run_bytes);
    const axis *along = &job->axes[axes - 1];
    for (ptrdiff_t i = 0; i < (ptrdiff_t)along->extent; i++)
        TRY(copy_below(queue, job, copy, axes - 1, to + i * along->to, from + i * along->from));
    return HD_OK;
}

hd_status hd_copy_each_run(hd_queue *queue, const transfer *job, run_copier *copy) {
    return copy_below(queue, job, copy, job->axis_count, job->to, job->from);
}

hd_status hd_library_transfer_(hd_queue *queue, unsigned rank, const size_t *extents, size_t item_bytes, void *to,
                               const ptrdiff_t *to_steps, const void *from, const ptrdiff_t *from_steps) {
    layout destination = {.data = to}, source = {.data = (char *)from};
    memcpy(destination.steps, to_steps, rank * sizeof *to_steps);
    memcpy(source.steps, from_steps, rank * sizeof *from_steps);
    return hd_queue_transfer(queue, hd_transfer_between(&(shape){rank, extents, item_bytes}, &destination, &source));
}
