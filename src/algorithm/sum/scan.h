// Scans, for algorithms that have checked their arguments and hold their own scratch memory.
#pragma once

#include "jobs.h"

size_t hd_scan_scratch_bytes(hd_queue *queue, const sum_kernels *kernels, size_t count);

// The job has at least one item, and no `starts` or `board` yet. `scratch` is aligned to 8 bytes.
hd_status hd_run_scan(hd_queue *queue, const sum_kernels *kernels, scan_job job, void *scratch);
