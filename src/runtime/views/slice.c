// Views of the elements of another.
#include "runtime/labels.h"
#include "runtime/views/parts.h"
#include "runtime/views/shapes.h"

#include <stdbool.h>

static hd_view_parts borrowed_from(hd_any_view_ whole) {
    hd_view_parts parts = {.data = whole.data, .tag = whole.tag};
    parts.tag.owns_data = false;
    return parts;
}

static hd_status check_last_stride(hd_new_view_ out, hd_view_parts *parts) {
    unsigned last = out.rank - 1;
    if (parts->extents[last] <= 1) parts->strides[last] = 1;
    if (out.is_strided || parts->strides[last] == 1) return HD_OK;
    return hd_fail(HD_ERROR_ARGUMENT,
                   "the new view's last index would step by %td elements; declare it with HD_STRIDED_VIEW",
                   parts->strides[last]);
}

static hd_status check_slice(hd_slice slice, unsigned dimension, ptrdiff_t extent) {
    if (!slice.step_)
        return hd_fail(HD_ERROR_ARGUMENT, "dimension %u has a step of 0; leave the step out, or use hd_only",
                       dimension);
    bool is_inside = slice.kind_ == HD_SLICE_ONLY_ ? slice.begin_ < extent : slice.end_ <= extent;
    if (slice.begin_ < 0 || !is_inside)
        return hd_fail(HD_ERROR_ARGUMENT, "dimension %u lies outside the view; keep within its extent of %td",
                       dimension, extent);
    if (slice.kind_ != HD_SLICE_ONLY_ && slice.begin_ > slice.end_)
        return hd_fail(
            HD_ERROR_ARGUMENT,
            "dimension %u ends before it begins; to go down, keep the lower index first and give a negative step",
            dimension);
    return HD_OK;
}

static size_t count_of(hd_slice span) {
    size_t step = span.step_ < 0 ? -(size_t)span.step_ : (size_t)span.step_;
    return span.end_ > span.begin_ ? (size_t)(span.end_ - span.begin_ - 1) / step + 1 : 0;
}

static hd_status cut(hd_new_view_ out, hd_any_view_ whole, const hd_slice *slices, hd_view_parts *parts) {
    unsigned rank = 0;
    ptrdiff_t offset = 0;
    bool is_empty = false;
    for (unsigned d = 0; d < whole.rank; d++) {
        hd_slice slice = slices[d];
        if (slice.kind_ == HD_SLICE_ALL_) slice.end_ = (ptrdiff_t)whole.extents[d];
        TRY(check_slice(slice, d, (ptrdiff_t)whole.extents[d]));
        size_t count = slice.kind_ == HD_SLICE_ONLY_ ? 1 : count_of(slice);
        is_empty |= !count;
        if (count) offset += (slice.step_ < 0 ? slice.end_ - 1 : slice.begin_) * whole.strides[d];
        if (slice.kind_ == HD_SLICE_ONLY_) continue;
        parts->extents[rank] = count;
        parts->strides[rank++] = count > 1 ? whole.strides[d] * slice.step_ : whole.strides[d];
    }
    if (!rank || rank != out.rank)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "that leaves %u dimensions, and the new view has %u; each hd_only takes one away", rank,
                       out.rank);
    if (!is_empty) parts->data += offset * (ptrdiff_t)whole.item_bytes;
    return check_last_stride(out, parts);
}

static hd_message spell_slices(const hd_slice *slices, unsigned count) {
    hd_message text = {""};
    for (const hd_slice *each = slices; each < slices + count; each++) {
        hd_message_append(&text, each == slices ? "(" : ", ");
        if (each->kind_ == HD_SLICE_ALL_) hd_message_append(&text, ":");
        if (each->kind_ == HD_SLICE_ONLY_) hd_message_append(&text, "%td", each->begin_);
        if (each->kind_ == HD_SLICE_SPAN_) hd_message_append(&text, "%td:%td", each->begin_, each->end_);
        if (each->step_ != 1) hd_message_append(&text, ":%td", each->step_);
    }
    hd_message_append(&text, ")");
    return text;
}

hd_status hd_view_slice_(hd_new_view_ out, hd_any_view_ whole, hd_slice s0, hd_slice s1, hd_slice s2, hd_slice s3,
                         hd_slice s4, hd_slice s5) {
    const hd_slice slices[] = {s0, s1, s2, s3, s4, s5};
    hd_view_parts parts = borrowed_from(whole);
    hd_status status = cut(out, whole, slices, &parts);
    if (status != HD_OK)
        hd_prefix_error(status, "cannot take %s of the view '%s' with extents %s",
                        spell_slices(slices, whole.rank).text, hd_label_text(whole.tag.label),
                        hd_extents_of(whole).text);
    return hd_view_store(out, &parts, status);
}

static hd_status reorder(hd_new_view_ out, hd_any_view_ whole, hd_sizes_ order, hd_view_parts *parts) {
    unsigned seen = 0;
    for (unsigned d = 0; d < whole.rank; d++) {
        size_t from = (size_t)order.of[d];
        if (from >= whole.rank || seen >> from & 1)
            return hd_fail(HD_ERROR_ARGUMENT, "name each dimension from 0 to %u once", whole.rank - 1);
        seen |= 1U << from;
        parts->extents[d] = whole.extents[from];
        parts->strides[d] = whole.strides[from];
    }
    return check_last_stride(out, parts);
}

hd_status hd_view_permute_(hd_new_view_ out, hd_any_view_ whole, hd_sizes_ order) {
    hd_view_parts parts = borrowed_from(whole);
    hd_status status = reorder(out, whole, order, &parts);
    if (status != HD_OK)
        hd_prefix_error(status, "cannot put the view '%s' with extents %s in the order %s",
                        hd_label_text(whole.tag.label), hd_extents_of(whole).text,
                        hd_tuple_of(order.of, whole.rank).text);
    return hd_view_store(out, &parts, status);
}
