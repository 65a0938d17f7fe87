// What the algorithms lend to the library of arrays. This is no promise to programs.
#pragma once

#include <heddle.h>

// Queues a copy between two layouts of up to HD_MOST_RANK_ dimensions, which the device reaches and which do not
// overlap. No extent is 0. Steps count bytes.
HD_API_ hd_status hd_library_transfer_(hd_queue *queue, unsigned rank, const size_t *extents, size_t item_bytes,
                                       void *to, const ptrdiff_t *to_steps, const void *from,
                                       const ptrdiff_t *from_steps);

// On the CPU: sorts each of some adjacent rows on one thread. A row has fewer than 2^31 keys. `values` may be NULL.
HD_API_ hd_status hd_library_sort_rows_(hd_queue *queue, void *keys, hd_element_ key_type, int64_t *values, size_t rows,
                                        size_t length);
