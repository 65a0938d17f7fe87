// The module that NVIDIA's driver loads into any CUDA program, where CUDA_INJECTION64_PATH names it. It passes what
// CUPTI sees to the runtime's subscribers.
#pragma once

#include "runtime/trace/trace.h"
#include "trace/cupti/interface.h"

extern hd_cupti_library cupti;

// calls.c. This and the next give CUPTI's result.
int watch_calls(void);

// What is known of the call that queued some work: its thread and time, and what Heddle said of the work. All zeros if
// it is forgotten.
typedef struct {
    uint32_t correlation, queue;
    int thread;
    bool is_heddles;
    int64_t time_ns;
    uint64_t range[3], group[3];
} queuing_call;
queuing_call find_queuing_call(uint32_t correlation);

// activity.c
int watch_activity(void);
