/** @file
 * Regions: named spans of a thread's time, which `heddle trace` and NVIDIA's Nsight show.
 */
#ifndef HEDDLE_REGION_H
#define HEDDLE_REGION_H

#include "status.h"

/** Begins a region on this thread. Regions nest, and do not wait for queued work. The name is read at once. */
HD_API_ hd_status hd_region_begin(const char *name);

/** Ends the region that this thread began last. It fails if there is none. */
HD_API_ hd_status hd_region_end(void);

#endif
