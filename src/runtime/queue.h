// A queue's insides, for the other parts of the public layer.
#pragma once

#include "runtime/backend.h"
#include "runtime/scratch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct hd_messages hd_messages;

struct hd_queue {
    hd_device *device;
    void *stream;
    bool owns_stream;
    atomic_bool shares_stream; // others may put work on it that we do not count

    pthread_mutex_t order; // held while work is submitted, which on the CPU means run. A thread may nest it
    _Atomic uint64_t submitted, finished;

    _Atomic hd_status error;
    hd_message message;

    // These three are guarded by `order`.
    struct hd_constant_table *constants;
    hd_scratch scratch;
    const char *library_call;

    hd_messages *_Atomic messages; // NULL until a kernel needs them

    LIST_ENTRY(hd_queue) link;
};

hd_status hd_fail_no_queue(const char *call);

// Makes the thread's error the queue's, unless it has one already. Gives back `status`, which may be HD_OK.
hd_status hd_queue_record(hd_queue *queue, hd_status status);

// Bracket the submission of work. If `begin` fails, the work is skipped and `end` is not called.
hd_status hd_queue_begin(hd_queue *queue);
hd_status hd_queue_end(hd_queue *queue, hd_status status);

// The one way to the back end's `launch`, between those two. It gives the block its constants and messages.
hd_status hd_queue_launch(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                          hd_launch_block *block);

// Waits for the work so far. A failure is recorded, and a pending error stays pending.
hd_status hd_queue_drain(hd_queue *queue);

// Whether all work is known to have finished. It does not ask the driver.
bool hd_queue_is_idle(hd_queue *queue);

// Waits for each queue whose kernels may print or assert, and shows what they have left.
void hd_queues_show_messages(void);

void hd_queues_lock(void);
void hd_queues_unlock(void);
void hd_queues_after_fork(void);
