// A view of any rank, as the runtime builds it.
#pragma once

#include "runtime/error.h"

#include <heddle/view.h>

typedef struct {
    const char *data;
    hd_view_tag_ tag;
    size_t extents[HD_MOST_RANK_];
    ptrdiff_t strides[HD_MOST_RANK_];
} hd_view_parts;

// Stores the parts, or an empty view unless `status` is HD_OK, which it gives back.
hd_status hd_view_store(hd_new_view_ out, const hd_view_parts *parts, hd_status status);
