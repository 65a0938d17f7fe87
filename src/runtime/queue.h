// A queue's insides, for the other parts of the public layer.
#pragma once

#include "runtime/backend.h"
#include "runtime/scratch.h"
#include "runtime/spares.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct hd_messages hd_messages;
typedef struct hd_recording hd_recording;

struct hd_queue {
    hd_device *device;
    void *stream;
    uint32_t number; // in traces, from 1
    bool owns_stream;
    atomic_bool shares_stream; // others may put work on it that we do not count

    pthread_mutex_t order; // held while work is submitted, which on the CPU means run. A thread may nest it
    _Atomic uint64_t submitted, finished;

    _Atomic hd_status error;
    hd_message message;

    // These are guarded by `order`.
    unsigned open_calls; // of hd_queue_begin
    struct hd_constant_table *constants;
    hd_scratch scratch;
    hd_spares spares;
    const char *library_call;
    hd_recording *_Atomic recording; // whether there is one may be asked without the lock

    hd_messages *_Atomic messages; // NULL until a kernel needs them

    // A graph remembers its queues, and may outlive them. While it has the lock, the stream stays.
    atomic_uint holders;
    atomic_bool is_destroyed; // and all its work has finished
    pthread_rwlock_t stream_lock;

    LIST_ENTRY(hd_queue) link;
};

hd_status hd_fail_no_queue(const char *call);

// Makes the thread's error the queue's, unless it has one already. Gives back `status`, which may be HD_OK.
hd_status hd_queue_record(hd_queue *queue, hd_status status);

// Bracket the submission of work. If `begin` fails, the work is skipped and `end` is not called.
hd_status hd_queue_begin(hd_queue *queue);
hd_status hd_queue_end(hd_queue *queue, hd_status status);

// These stand between those two. The first is the one way to launch, or to record a launch. It calls the second, which
// gives the block the queue's constants and messages.
hd_status hd_queue_launch(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                          hd_launch_block *block);
hd_status hd_queue_attach(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                          hd_launch_block *block);

// Keep the struct, but not the queue, in being.
hd_queue *hd_queue_hold(hd_queue *queue);
void hd_queue_let_go(hd_queue *queue);

// Waits for the work so far. A failure is recorded, and a pending error stays pending.
hd_status hd_queue_drain(hd_queue *queue);

// Whether all work is known to have finished. It does not ask the driver.
bool hd_queue_is_idle(hd_queue *queue);

// Gives the pool a block, marked as freed, that the work so far may still use.
hd_status hd_queue_give_to_pool(hd_queue *queue, hd_block *block);

// Waits for each queue whose kernels may print or assert, and shows what they have left.
void hd_queues_show_messages(void);

// Gives the pool the spares of the device's queues, and the scratch memory of those that are not in the middle of a
// call.
void hd_queues_release_idle_memory(const hd_device *device);

bool hd_device_has_queues(const hd_device *device);

void hd_queues_lock(void);
void hd_queues_unlock(void);
void hd_queues_after_fork(void);
