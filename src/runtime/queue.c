#include "runtime/queue.h"

#include "runtime/constants.h"
#include "runtime/devices.h"
#include "runtime/graphs/recording.h"
#include "runtime/messages.h"
#include "runtime/pool.h"
#include "runtime/process.h"
#include "runtime/select.h"
#include "runtime/trace/trace.h"

#include <stdio.h>
#include <stdlib.h>

// Guards the list, and every queue's message: errors are rare.
static pthread_mutex_t queues_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, hd_queue) queues;

// Keeps queues on the list, for a walk that must wait for them. It is taken before the other locks.
static pthread_mutex_t removal_lock = PTHREAD_MUTEX_INITIALIZER;

void hd_queues_lock(void) { pthread_mutex_lock(&queues_lock); }
void hd_queues_unlock(void) { pthread_mutex_unlock(&queues_lock); }

static void init_locks(hd_queue *queue) {
    queue->order = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    queue->stream_lock = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    queue->open_calls = 0;
}

void hd_queues_after_fork(void) {
    pthread_mutex_init(&removal_lock, NULL);
    for (hd_queue *queue = LIST_FIRST(&queues); queue; queue = LIST_NEXT(queue, link)) init_locks(queue);
}

hd_status hd_fail_no_queue(const char *call) {
    return hd_fail(HD_ERROR_ARGUMENT, "%s was given a NULL queue; check the result of hd_queue_create", call);
}

hd_status hd_queue_record(hd_queue *queue, hd_status status) {
    if (status == HD_OK) return HD_OK;
    hd_queues_lock();
    if (queue->error == HD_OK) {
        hd_save_error(&queue->message);
        queue->error = status;
    }
    hd_queues_unlock();
    return status;
}

static hd_status read_error(hd_queue *queue, bool clear) {
    if (queue->error == HD_OK) return HD_OK;
    hd_queues_lock();
    hd_status status = queue->error;
    if (status != HD_OK) hd_restore_error(status, &queue->message);
    if (clear) queue->error = HD_OK;
    hd_queues_unlock();
    return status;
}

hd_status hd_queue_begin(hd_queue *queue) {
    TRY(hd_queue_record(queue, hd_device_check_fork(queue->device)));
    pthread_mutex_lock(&queue->order);
    hd_status status = read_error(queue, false);
    if (status == HD_OK)
        queue->open_calls++;
    else
        pthread_mutex_unlock(&queue->order);
    return status;
}

hd_status hd_queue_end(hd_queue *queue, hd_status status) {
    queue->open_calls--;
    queue->submitted++;
    hd_queue_record(queue, status);
    // Such work is done, and the next may crash the process.
    if (queue->messages && !hd_has_streams(queue->device)) hd_queue_record(queue, hd_messages_show(queue));
    pthread_mutex_unlock(&queue->order);
    return status;
}

hd_status hd_queue_attach(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                          hd_launch_block *block) {
    uint32_t uses = function->traits->uses;
    if (uses & HD_USES_CONSTANTS) TRY(hd_constants_attach(queue, kernel, block));
    return uses & HD_USES_MESSAGES ? hd_messages_attach(queue, block) : HD_OK;
}

hd_status hd_queue_launch(hd_queue *queue, const hd_kernel_record *kernel, const hd_function *function,
                          hd_launch_block *block) {
    if (queue->recording) return hd_recording_add_launch(queue, kernel, function, block);
    TRY(hd_queue_attach(queue, kernel, function, block));
    return queue->device->backend->launch(queue->device, queue->stream, function, block);
}

hd_status hd_queue_drain(hd_queue *queue) {
    hd_device *device = queue->device;
    TRY(hd_queue_record(queue, hd_device_check_fork(device)));
    if (!hd_has_streams(device)) {
        // Another thread may be running a launch.
        pthread_mutex_lock(&queue->order);
        pthread_mutex_unlock(&queue->order);
        return HD_OK;
    }
    uint64_t submitted = queue->submitted;
    TRY(hd_queue_record(queue, device->backend->stream_wait(device, queue->stream)));
    queue->finished = submitted;
    return HD_OK;
}

bool hd_queue_is_idle(hd_queue *queue) {
    return !hd_has_streams(queue->device) || (!queue->shares_stream && queue->finished == queue->submitted);
}

hd_status hd_queue_give_to_pool(hd_queue *queue, hd_block *block) {
    if (!hd_queue_is_idle(queue)) return hd_pool_give_after(block, queue->stream);
    hd_pool_give(block);
    return HD_OK;
}

static bool has_messages(hd_queue *queue) { return queue->messages && !queue->device->forked; }

static void show_messages(hd_queue *queue) {
    pthread_mutex_lock(&queue->order);
    hd_queue_record(queue, hd_messages_show(queue));
    pthread_mutex_unlock(&queue->order);
}

// A device without streams has shown its messages already. An idle stream is left alone: its owner may have ended it.
void hd_queues_show_messages(void) {
    pthread_mutex_lock(&removal_lock);
    hd_queues_lock();
    hd_queue *queue = LIST_FIRST(&queues);
    hd_queues_unlock();
    for (; queue; queue = LIST_NEXT(queue, link)) {
        if (!has_messages(queue) || !hd_has_streams(queue->device)) continue;
        if (queue->finished != queue->submitted) hd_queue_drain(queue);
        show_messages(queue);
    }
    pthread_mutex_unlock(&removal_lock);
}

// Failed assertions become the queue's error, or join the one that it has.
static void collect_messages(hd_queue *queue) {
    hd_message failures;
    pthread_mutex_lock(&queue->order);
    hd_queue_record(queue, hd_messages_collect(queue, &failures));
    if (*failures.text) {
        hd_queues_lock();
        if (queue->error == HD_OK) {
            queue->message = failures;
            queue->error = HD_ERROR_ASSERTION;
        } else {
            hd_message_append(&queue->message, "\n%s", failures.text);
        }
        hd_queues_unlock();
    }
    pthread_mutex_unlock(&queue->order);
}

static hd_status fail_no_streams(const hd_device *device) {
    return hd_fail(HD_ERROR_UNSUPPORTED, "%s has no native streams; select a GPU or an OpenCL device", device->id);
}

static hd_status attach_stream(hd_queue *queue) {
    hd_device *device = queue->device;
    if (queue->owns_stream)
        return hd_has_streams(device) ? device->backend->stream_create(device, &queue->stream) : HD_OK;
    if (!hd_has_native_streams(device)) return fail_no_streams(device);
    return device->backend->stream_check_foreign(device, queue->stream);
}

static hd_status create(hd_queue **out, const char *selector, bool owns_stream, void *stream) {
    if (!out) return hd_fail(HD_ERROR_ARGUMENT, "the new queue has nowhere to go; pass the address of an hd_queue *");
    *out = NULL;
    hd_process_watch_exit();
    hd_device *device;
    TRY(hd_select_device(selector, &device));

    hd_queue *queue = calloc(1, sizeof *queue);
    if (!queue) return hd_fail_no_memory();
    queue->device = device;
    queue->stream = stream;
    queue->owns_stream = owns_stream;
    queue->shares_stream = !owns_stream;
    hd_status status = attach_stream(queue);
    if (status != HD_OK) {
        free(queue);
        return hd_prefix_error(status, "cannot make a queue on %s", device->id);
    }
    static _Atomic uint32_t made;
    queue->number = ++made;
    queue->holders = 1;
    init_locks(queue);
    hd_queues_lock();
    LIST_INSERT_HEAD(&queues, queue, link);
    hd_queues_unlock();
    *out = queue;
    return HD_OK;
}

static hd_status create_with_stream(hd_queue **out, const char *selector) { return create(out, selector, true, NULL); }

hd_status hd_queue_create(hd_queue **out, const char *selector) {
    return HD_TRACED_CALL(create_with_stream, out, selector);
}

static hd_status create_on_stream(hd_queue **out, const char *selector, void *stream) {
    return create(out, selector, false, stream);
}

hd_status hd_queue_from_native(hd_queue **out, const char *selector, void *stream) {
    return HD_TRACED_CALL(create_on_stream, out, selector, stream);
}

bool hd_device_has_queues(const hd_device *device) {
    hd_queues_lock();
    const hd_queue *queue = LIST_FIRST(&queues);
    while (queue && queue->device != device) queue = LIST_NEXT(queue, link);
    hd_queues_unlock();
    return queue;
}

// It never waits, since the caller may have another queue's order.
static bool lock_if_it_has_idle_memory(hd_queue *queue) {
    if (pthread_mutex_trylock(&queue->order) != 0) return false;
    if (queue->spares.newest) return true;
    for (hd_scratch_use use = 0; use < HD_SCRATCH_USES && !queue->open_calls; use++)
        if (queue->scratch.blocks[use]) return true;
    pthread_mutex_unlock(&queue->order);
    return false;
}

void hd_queues_release_idle_memory(const hd_device *device) {
    for (;;) {
        hd_queues_lock();
        hd_queue *queue = LIST_FIRST(&queues);
        while (queue && !(queue->device == device && lock_if_it_has_idle_memory(queue))) queue = LIST_NEXT(queue, link);
        hd_queues_unlock();
        if (!queue) return;
        hd_spares_release(queue);
        if (!queue->open_calls) hd_scratch_release(queue);
        pthread_mutex_unlock(&queue->order);
    }
}

// Afterwards neither a walk of the list nor a graph uses the queue.
static void unlist(hd_queue *queue) {
    pthread_mutex_lock(&removal_lock);
    hd_queues_lock();
    LIST_REMOVE(queue, link);
    hd_queues_unlock();
    pthread_mutex_unlock(&removal_lock);

    pthread_rwlock_wrlock(&queue->stream_lock);
    queue->is_destroyed = true;
    pthread_rwlock_unlock(&queue->stream_lock);
    pthread_mutex_lock(&queue->order);
    pthread_mutex_unlock(&queue->order);
}

hd_queue *hd_queue_hold(hd_queue *queue) {
    queue->holders++;
    return queue;
}

void hd_queue_let_go(hd_queue *queue) {
    if (--queue->holders) return;
    pthread_rwlock_destroy(&queue->stream_lock);
    pthread_mutex_destroy(&queue->order);
    free(queue);
}

static void destroy(hd_queue *queue) {
    if (!queue) return;
    hd_device *device = queue->device;
    hd_recording_abandon(queue);
    if (!device->forked) hd_queue_drain(queue);
    if (has_messages(queue)) show_messages(queue);
    hd_status status = read_error(queue, true);
    if (status != HD_OK)
        fprintf(stderr, "heddle: a queue on %s was destroyed with an error that no hd_wait collected: %s: %s\n",
                device->id, hd_status_name(status), hd_last_error());

    unlist(queue);
    hd_spares_release(queue);
    hd_scratch_release(queue);
    hd_constants_release(queue);
    hd_messages_release(queue);
    if (!device->forked) {
        if (!hd_device_has_queues(device)) hd_pool_release_unused(device);
        void (*let_go)(hd_device *, void *) =
            queue->owns_stream ? device->backend->stream_destroy : device->backend->stream_forget_foreign;
        if (let_go) let_go(device, queue->stream);
    }
    hd_queue_let_go(queue);
}

void hd_queue_destroy(hd_queue *queue) { HD_TRACED_VOID(__func__, destroy, queue); }

const char *hd_queue_device_id(hd_queue *queue) {
    if (queue) return queue->device->id;
    hd_fail_no_queue("hd_queue_device_id");
    return "";
}

static hd_status wait_for(hd_queue *queue) {
    if (!queue) return hd_fail_no_queue("hd_wait");
    hd_status refusal = hd_recording_refuse(queue, "hd_wait", "wait after hd_record_end and hd_graph_launch");
    if (refusal != HD_OK) return read_error(queue, true) ?: refusal;
    hd_queue_drain(queue);
    if (has_messages(queue)) collect_messages(queue);
    return read_error(queue, true);
}

hd_status hd_wait(hd_queue *queue) { return HD_TRACED(HD_TRACE_WAIT, __func__, wait_for, queue); }

hd_status hd_queue_status(hd_queue *queue) {
    return queue ? read_error(queue, false) : hd_fail_no_queue("hd_queue_status");
}

hd_status hd_queue_native(hd_queue *queue, hd_native *out) {
    if (!queue) return hd_fail_no_queue("hd_queue_native");
    if (!out) return hd_fail(HD_ERROR_ARGUMENT, "hd_queue_native needs the address of an hd_native, not NULL");
    TRY(hd_device_check_fork(queue->device));
    if (!hd_has_native_streams(queue->device)) return fail_no_streams(queue->device);
    TRY(hd_recording_refuse(queue, "hd_queue_native", "put other libraries' work on the stream between two graphs"));
    queue->shares_stream = true;
    *out = queue->device->backend->stream_describe(queue->device, queue->stream);
    return HD_OK;
}
