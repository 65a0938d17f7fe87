#include "runtime/arithmetic.h"
#include "runtime/labels.h"
#include "runtime/memory.h"
#include "runtime/queue.h"
#include "runtime/trace/trace.h"
#include "runtime/views/parts.h"
#include "runtime/views/shapes.h"

#include <string.h>

hd_status hd_view_store(hd_new_view_ out, const hd_view_parts *parts, hd_status status) {
    if (!out.place) return status ?: hd_fail(HD_ERROR_ARGUMENT, "the view has nowhere to go; pass its address");
    // No access to an empty view is in bounds, and in this space none is called out of reach instead.
    static const hd_view_parts empty = {.tag.space = HD_HOST};
    if (status != HD_OK) parts = &empty;
    char *rest = mempcpy(out.place, parts, offsetof(hd_view_parts, extents));
    rest = mempcpy(rest, parts->extents, out.rank * sizeof *parts->extents);
    memcpy(rest, parts->strides, out.rank * sizeof *parts->strides);
    return status;
}

// The extents beside a 0 are held to the same limit, so that no stride or range overflows.
static hd_status lay_out(hd_new_view_ out, const char *label, hd_sizes_ extents, hd_view_parts *parts, size_t *bytes) {
    if (!out.place) return hd_fail(HD_ERROR_ARGUMENT, "the view has nowhere to go; pass its address");
    ptrdiff_t items = 1, product;
    bool is_empty = false;
    for (unsigned d = out.rank; d--;) {
        parts->extents[d] = (size_t)extents.of[d];
        parts->strides[d] = items;
        is_empty |= !extents.of[d];
        if (extents.of[d] < 0) return hd_fail(HD_ERROR_ARGUMENT, "an extent is negative; look for one that overflowed");
        if (__builtin_mul_overflow(items, hd_max(extents.of[d], 1), &items) ||
            __builtin_mul_overflow(items, out.item_bytes, &product))
            return hd_fail(HD_ERROR_ARGUMENT, "their product, in elements of %zu bytes, overflows; use smaller extents",
                           out.item_bytes);
    }
    *bytes = is_empty ? 0 : (size_t)items * out.item_bytes;
    parts->tag.mark = HD_VIEW_MARK_;
    return hd_label_number(label, &parts->tag.label);
}

// By copies that double, since a kernel would need an image for the device. On the default stream and with a wait, so
// that any queue may use the view at once.
static hd_status clear(hd_device *device, char *memory, size_t bytes) {
    static char zeros[1 << 16]; // not const, which would put it into the file
    const hd_backend *backend = device->backend;
    TRY(backend->copy(device, NULL, memory, zeros, hd_min(bytes, sizeof zeros)));
    for (size_t done = sizeof zeros; done < bytes; done *= 2)
        TRY(backend->copy(device, NULL, memory + done, memory, hd_min(done, bytes - done)));
    return hd_has_streams(device) ? backend->stream_wait(device, NULL) : HD_OK;
}

static hd_status allocate(hd_queue *queue, hd_space space, const char *label, size_t bytes, hd_view_parts *parts) {
    void *memory;
    TRY(hd_allocate(queue, space, bytes, "hd_view_create", &memory));
    hd_status status = hd_set_label(memory, label);
    if (space != HD_DEVICE)
        memset(memory, 0, bytes);
    else if (status == HD_OK && bytes)
        status = clear(queue->device, memory, bytes);
    if (status != HD_OK) hd_free(queue, memory);
    parts->data = memory;
    parts->tag.space = space;
    parts->tag.owns_data = true;
    return status;
}

static hd_status finish(hd_new_view_ out, const char *label, hd_sizes_ extents, const hd_view_parts *parts,
                        hd_status status) {
    if (status != HD_OK)
        hd_prefix_error(status, "cannot make the view '%.*s' with extents %s", HD_LONGEST_LABEL, label ?: "",
                        hd_tuple_of(extents.of, out.rank).text);
    return hd_view_store(out, parts, status);
}

static hd_status create(hd_new_view_ out, hd_queue *queue, hd_space space, const char *label, hd_sizes_ extents) {
    hd_view_parts parts = {0};
    size_t bytes = 0;
    hd_status status = lay_out(out, label, extents, &parts, &bytes);
    if (status == HD_OK) status = allocate(queue, space, label, bytes, &parts);
    return finish(out, label, extents, &parts, status);
}

hd_status hd_view_create_(hd_new_view_ out, hd_queue *queue, hd_space space, const char *label, hd_sizes_ extents) {
    return HD_TRACED(HD_TRACE_CALL, "hd_view_create", create, out, queue, space, label, extents);
}

static hd_status mirror(hd_new_view_ out, hd_queue *queue, hd_any_view_ model) {
    hd_sizes_ extents = {{0}};
    memcpy(extents.of, model.extents, model.rank * sizeof *model.extents);
    return create(out, queue, HD_HOST, hd_label_text(model.tag.label), extents);
}

hd_status hd_view_mirror_(hd_new_view_ out, hd_queue *queue, hd_any_view_ model) {
    return HD_TRACED(HD_TRACE_CALL, "hd_view_mirror", mirror, out, queue, model);
}

static hd_status borrow(hd_queue *queue, const char *data, size_t bytes, hd_view_parts *parts) {
    if (!queue) return hd_fail_no_queue("hd_view_wrap");
    if (!data && bytes) return hd_fail(HD_ERROR_ARGUMENT, "the pointer is NULL; check the result of its allocation");
    hd_block place = hd_locate(data);
    if (bytes && place.address && place.state == HD_BLOCK_FREED)
        return hd_fail(HD_ERROR_ARGUMENT, "the memory was freed; call hd_free after the view's last use");
    if (bytes && place.address && (size_t)(data - place.address) + bytes > place.bytes)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "it takes %zu bytes from byte %td of a block of %zu; use smaller extents, or allocate more",
                       bytes, data - place.address, place.bytes);
    parts->data = data;
    parts->tag.space = place.space;
    return HD_OK;
}

hd_status hd_view_wrap_(hd_new_view_ out, hd_queue *queue, const char *label, const void *data, hd_sizes_ extents) {
    hd_view_parts parts = {0};
    size_t bytes = 0;
    hd_status status = lay_out(out, label, extents, &parts, &bytes);
    if (status == HD_OK) status = borrow(queue, data, bytes, &parts);
    return finish(out, label, extents, &parts, status);
}

static void destroy(hd_queue *queue, hd_new_view_ view) {
    if (!view.place) return;
    hd_view_parts parts = {0};
    memcpy(&parts, view.place, offsetof(hd_view_parts, extents));
    if (parts.tag.owns_data) {
        hd_free(queue, (void *)parts.data);
        if (!queue || queue->recording) return; // that was refused, and the view is still needed to free it
    }
    // The label stays, to name a later use.
    hd_view_store(view, &(hd_view_parts){.tag = {parts.tag.label, HD_HOST, .mark = HD_VIEW_MARK_}}, HD_OK);
}

void hd_view_destroy_(hd_queue *queue, hd_new_view_ view) { HD_TRACED_VOID("hd_view_destroy", destroy, queue, view); }

const char *hd_view_label_(hd_view_tag_ tag) { return hd_label_text(tag.label); }
