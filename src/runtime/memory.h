// What other parts of the public layer share with hd_alloc.
#pragma once

#include "runtime/backend.h"

// Such as "HD_DEVICE".
const char *hd_space_name(hd_space space);

// Refuses all but the spaces that can be allocated.
hd_status hd_check_space(const char *call, hd_space space);

// As hd_alloc, in the name of `call`, and without poison.
hd_status hd_allocate(hd_queue *queue, hd_space space, size_t bytes, const char *call, void **memory);
