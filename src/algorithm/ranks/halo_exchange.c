// The queue packs the edges, and later unpacks the ghosts. Between the two it runs the program's work, while the host
// sends.
//
//   queue:        pack --- the program's work --------------------- unpack
//   stage's queue:     `- to the host -.          .- to the device -'
//   host:                               `- MPI --'
//
// A rank that has failed sends empty messages. So its neighbours fail too, and nobody hangs.
#include "algorithm/ranks/halo.h"
#include "runtime/views/shapes.h"

#include <heddle/device.h>
#include <string.h>

typedef enum { PACK, UNPACK } direction;

static hd_status move_sides(hd_halo *halo, direction way) {
    for (const halo_side *side = halo->sides; side < halo->sides + halo->side_count; side++) {
        hd_any_view_ part = halo->view, packed = halo->view;
        ptrdiff_t strides[HD_MOST_RANK_], stride = 1, first = 0;
        for (unsigned d = part.rank; d--; stride *= (ptrdiff_t)side->extents[d]) {
            strides[d] = stride;
            first += (ptrdiff_t)(way == PACK ? side->edge : side->ghosts)[d] * part.strides[d];
        }
        if (!side->bytes) continue;
        part.data = (const char *)part.data + first * (ptrdiff_t)part.item_bytes;
        part.extents = packed.extents = side->extents;
        packed.data = halo->packed + side->offset + (way == PACK ? 0 : halo->half_bytes);
        packed.strides = strides;
        packed.tag.space = HD_DEVICE;
        TRY(way == PACK ? hd_view_copy_(halo->queue, packed, part) : hd_view_copy_(halo->queue, part, packed));
    }
    return HD_OK;
}

static hd_status order(hd_queue *first, hd_queue *second) {
    hd_event *done;
    TRY(hd_event_record(first, &done));
    hd_status status = hd_queue_wait_event(second, done);
    hd_event_destroy(done);
    return status;
}

static hd_status pack(hd_halo *halo, hd_any_view_ view) {
    const halo_shape *shape = &halo->shape;
    if (view.rank != shape->rank || view.item_bytes != shape->item_bytes ||
        memcmp(view.extents, shape->extents, view.rank * sizeof *view.extents) != 0)
        return hd_library_fail_(
            HD_ERROR_ARGUMENT,
            "hd_halo_begin was given the view '%s' with extents %s and elements of %zu bytes, but the halo is "
            "for %s and %zu; make a halo for each shape",
            hd_view_label_(view.tag), hd_extents_of(view).text, view.item_bytes,
            hd_tuple_of((const ptrdiff_t *)shape->extents, shape->rank).text, shape->item_bytes);
    if (hd_library_is_recording_(halo->queue))
        return hd_library_fail_(HD_ERROR_ARGUMENT,
                                "a graph cannot hold an exchange; call hd_halo_begin between graphs");
    halo->view = view;
    halo->view.extents = shape->extents;
    halo->view.strides = memcpy(halo->strides, view.strides, view.rank * sizeof *view.strides);
    if (!halo->side_count) return hd_queue_status(halo->queue);
    TRY(move_sides(halo, PACK));
    if (!halo->stage) return hd_event_record(halo->queue, &halo->ready);
    TRY(order(halo->queue, halo->stage_queue));
    TRY(hd_copy(halo->stage_queue, halo->stage, halo->packed, halo->half_bytes));
    return hd_event_record(halo->stage_queue, &halo->ready);
}

static void note(hd_halo *halo, hd_status status) {
    halo->has_failed |= hd_library_keep_error_(halo->queue, status) != HD_OK;
}

static void keep_result(hd_halo *halo, int result) { halo->result = halo->result ?: result; }

static void post_messages(void *context) {
    hd_halo *halo = context;
    char *buffer = halo->stage ?: halo->packed;
    for (halo_side *side = halo->sides; side < halo->sides + halo->side_count; side++) {
        side->receive.data = buffer + halo->half_bytes + side->offset;
        side->receive.bytes = (int)side->bytes;
        keep_result(halo, halo->ranks.post(halo->ranks.communicator, &side->receive));
    }
    for (halo_side *side = halo->sides; side < halo->sides + halo->side_count; side++) {
        side->send.data = buffer + side->offset;
        side->send.bytes = halo->has_failed ? 0 : (int)side->bytes;
        keep_result(halo, halo->ranks.post(halo->ranks.communicator, &side->send));
    }
}

static void finish_messages(void *context) {
    hd_halo *halo = context;
    for (halo_side *side = halo->sides; side < halo->sides + halo->side_count; side++) {
        keep_result(halo, halo->ranks.finish(&side->receive));
        keep_result(halo, halo->ranks.finish(&side->send));
    }
}

// A GPU-aware MPI asks the driver for the thread's device.
static void call_mpi(hd_halo *halo, void (*action)(void *context)) {
    hd_status status = hd_library_run_as_current_(halo->queue, action, halo);
    note(halo, status);
    if (status != HD_OK) action(halo);
}

// The receives wait too, since the last exchange's unpacking may still read their buffer.
static void post(hd_halo *halo) {
    if (halo->ready) note(halo, hd_event_wait(halo->ready));
    hd_event_destroy(halo->ready);
    halo->ready = NULL;
    call_mpi(halo, post_messages);
    halo->is_posted = true;
}

static hd_status fail_no_halo(const char *call) {
    return hd_library_fail_(HD_ERROR_ARGUMENT, "%s was given a NULL halo; check the result of hd_halo_create", call);
}

static hd_status fail_unpaired(hd_halo *halo) {
    return hd_library_keep_error_(
        halo->queue,
        hd_library_fail_(HD_ERROR_ARGUMENT,
                         "hd_halo_begin and hd_halo_end must take turns; for two exchanges at once, make two halos"));
}

static hd_status begin(hd_halo *halo, hd_any_view_ view) {
    if (!halo) return fail_no_halo("hd_halo_begin");
    if (halo->has_begun) return fail_unpaired(halo);
    halo->has_begun = true;
    halo->is_posted = halo->has_failed = false;
    halo->result = 0;
    note(halo, pack(halo, view));
    // A CPU's next launch would hold up the host. A GPU gets its work first.
    if (!hd_queue_device(halo->queue)->is_gpu) post(halo);
    return hd_queue_status(halo->queue);
}

hd_status hd_halo_begin_(hd_halo *halo, hd_any_view_ view) {
    return TRACED(HD_TRACE_CALL, "hd_halo_begin", begin, halo, view);
}

static hd_status unpack(hd_halo *halo) {
    TRY(hd_check_mpi(halo->result));
    for (const halo_side *side = halo->sides; side < halo->sides + halo->side_count; side++)
        if (side->receive.bytes != (int)side->bytes)
            return hd_library_fail_(HD_ERROR_RANKS,
                                    "rank %d has failed, and sent no edge to hd_halo_end; see that rank's error",
                                    side->receive.peer);
    if (halo->stage && halo->side_count) {
        TRY(hd_copy(halo->stage_queue, halo->packed + halo->half_bytes, halo->stage + halo->half_bytes,
                    halo->half_bytes));
        TRY(order(halo->stage_queue, halo->queue));
    }
    return move_sides(halo, UNPACK);
}

static hd_status end(hd_halo *halo) {
    if (!halo) return fail_no_halo("hd_halo_end");
    if (!halo->has_begun) return fail_unpaired(halo);
    halo->has_begun = false;
    if (!halo->is_posted) post(halo);
    call_mpi(halo, finish_messages);
    if (!halo->has_failed) note(halo, unpack(halo));
    if (halo->has_failed && halo->stage_queue) hd_wait(halo->stage_queue); // its error is the queue's now
    return hd_queue_status(halo->queue);
}

hd_status hd_halo_end(hd_halo *halo) { return TRACED(HD_TRACE_WAIT, "hd_halo_end", end, halo); }
