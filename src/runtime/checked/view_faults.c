#include "runtime/arithmetic.h"
#include "runtime/blocks.h"
#include "runtime/checked/checked.h"
#include "runtime/labels.h"
#include "runtime/memory.h"
#include "runtime/views/shapes.h"

#include <stdlib.h>

void hd_describe_wrong_side(uint32_t label, hd_space space, const hd_device *kernels_device, hd_message *to) {
    hd_message_append(to, "attempt to access inaccessible memory space: the view '%s' is in %s memory, and ",
                      hd_label_text(label), hd_space_name(space));
    if (kernels_device)
        hd_message_append(
            to,
            "a kernel on %s reaches HD_DEVICE, HD_HOST and HD_SHARED; copy it to a view in one of those, or "
            "call hd_register before hd_view_wrap",
            kernels_device->id);
    else
        hd_message_append(to,
                          "the host reaches HD_HOST, HD_SHARED and HD_PLAIN; copy it to a view from hd_view_mirror");
}

void hd_describe_view_fault(const hd_view_fault *fault, const hd_device *kernels_device, hd_message *to) {
    unsigned rank = hd_min(fault->rank, HD_MOST_RANK_);
    bool has_elements = true;
    for (unsigned d = 0; d < rank; d++) has_elements &= fault->extents[d] != 0;
    if (has_elements && fault->space == (kernels_device ? HD_PLAIN : HD_DEVICE)) {
        hd_describe_wrong_side(fault->label, fault->space, kernels_device, to);
        return;
    }
    hd_message_append(to, "the index %s is out of bounds of the view '%s' with extents %s%s",
                      hd_tuple_of(fault->indices, rank).text, hd_label_text(fault->label),
                      hd_tuple_of(fault->extents, rank).text,
                      has_elements ? "" : ", which is empty, destroyed or not yet made");
}

void hd_view_fault_(const char *file, unsigned line, uint64_t what, HD_SIX_INDICES_, size_t e0, size_t e1, size_t e2,
                    size_t e3, size_t e4, size_t e5) {
    hd_view_fault fault = {(uint32_t)what,
                           (uint8_t)(what >> 32),
                           (uint8_t)(what >> 40),
                           {i0, i1, i2, i3, i4, i5},
                           {(int64_t)e0, (int64_t)e1, (int64_t)e2, (int64_t)e3, (int64_t)e4, (int64_t)e5}};
    hd_message message = {""};
    hd_describe_view_fault(&fault, NULL, &message);
    fflush(stdout);
    flockfile(stderr); // for good: another thread's abort may not cut this short
    fprintf(stderr, "heddle: %s:%u: hd_at failed on the host: %s\n", file, line, message.text);
    hd_print_backtrace();
    fflush(stderr);
    abort();
}
