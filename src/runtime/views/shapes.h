// Extents and indices as text, for the runtime and the library of algorithms.
#pragma once

#include <heddle/view.h>
#include <stdio.h>

typedef struct {
    char text[HD_MOST_RANK_ * sizeof "-9223372036854775808, " + sizeof "()"];
} hd_tuple;

// Such as "(7, 13)". Extents never reach the sign's bit, so they may be passed too.
static inline hd_tuple hd_tuple_of(const ptrdiff_t *numbers, unsigned count) {
    hd_tuple tuple = {"("};
    size_t length = 1;
    for (unsigned i = 0; i < count; i++)
        length += (size_t)snprintf(tuple.text + length, sizeof tuple.text - length, "%td%s", numbers[i],
                                   i + 1 < count ? ", " : ")");
    return tuple;
}

static inline hd_tuple hd_extents_of(hd_any_view_ view) {
    return hd_tuple_of((const ptrdiff_t *)view.extents, view.rank);
}
