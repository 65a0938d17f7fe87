// The kernels for one type. Each type has a file of its own, so that a driver compiles only those that are used.
// That defines NAME and ITEM, and also SUM_NAME and SUM if sums are kept in another type.
#pragma once

#include "values.h"

#if HD_ARCH_CPU
#include "cpu/scan.h"
#include "cpu/segments.h"
#else
#include "gpu/scan.h"
#include "gpu/segments.h"
#endif

#define PASTE(a, b) a##b
#define NAMED(prefix, name) PASTE(prefix, name)

HD_KERNEL HD_GROUP_LIMIT(GROUP) static void NAMED(hd_sum_tiles_, NAME)(tile_sums_job job) { sum_tile(job); }
HD_KERNEL HD_GROUP_LIMIT(GROUP) static void NAMED(hd_scan_, NAME)(scan_job job) { scan_tile(job); }
HD_KERNEL HD_GROUP_LIMIT(GROUP) static void NAMED(hd_sum_segments_, NAME)(segments_job job) { sum_segments(job); }

const sum_kernels NAMED(hd_sums_, NAME) = {NAMED(hd_sum_tiles_, NAME), NAMED(hd_scan_, NAME),
                                           NAMED(hd_sum_segments_, NAME), sizeof(item), &NAMED(hd_sums_, SUM_NAME)};
