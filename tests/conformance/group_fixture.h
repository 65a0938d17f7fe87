// What the tests of work-groups share.
#pragma once

#include "fixture.h"

#define query(kernel, what) query_kernel((void (*)(void))(kernel), what)
static inline size_t query_kernel(void (*kernel)(void), hd_query what) {
    size_t answer = 0;
    assert_ok(hd_kernel_query(queue, kernel, what, &answer));
    return answer;
}

static inline size_t item_in_group(void) {
    return hd_local_id(0) + hd_local_size(0) * (hd_local_id(1) + hd_local_size(1) * hd_local_id(2));
}

static inline size_t items_of_group(void) { return hd_local_size(0) * hd_local_size(1) * hd_local_size(2); }
