// A GPU's work may finish at any time before the wait, and the CPU's finishes at once, which hides a missing wait. So
// here a stream is a list of steps, and they run as late as the program allows. To the public layer this is a device
// like a GPU.
#include "runtime/arithmetic.h"
#include "runtime/blocks.h"
#include "runtime/checked/checked.h"
#include "runtime/trace/trace.h"
#include "runtime/trace/work.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

// Past this, a stream runs its oldest steps.
enum { MOST_HELD_BYTES = 64 << 20 };

typedef struct stream stream;

typedef struct {
    stream *_Atomic pending_on; // NULL once it has happened
    int64_t time_ns;
    unsigned holders;
} event;

typedef enum { LAUNCH, COPY, COPY_TO_PLAIN, RECORD, AWAIT, DROPPED } step_kind;

typedef struct step {
    STAILQ_ENTRY(step) link;
    step_kind kind;
    const hd_function *function;
    event *event;
    hd_origin origin; // while tracing
    char *to;
    const char *from;
    size_t bytes, kept_bytes;
    char kept[]; // a launch's block, or what a plain source held
} step;

struct stream {
    LIST_ENTRY(stream) link;
    hd_device *device;
    STAILQ_HEAD(, step) steps;
    size_t held_bytes, copies_to_plain;
    hd_status error; // until a wait gives it, launches and copies are skipped
    hd_message message;
};

static const hd_backend *direct;

// Guards all streams and events, and is held while steps run.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, stream) streams;

static void let_go(event *held) {
    if (held && !--held->holders) free(held);
}

static void run_until(event *awaited);

static hd_status run_step(stream *on, const step *next) {
    if (next->kind == RECORD) next->event->time_ns = hd_now_ns(), next->event->pending_on = NULL;
    if (next->kind == AWAIT) run_until(next->event);
    if (on->error != HD_OK) return HD_OK;
    if (next->kind == COPY || next->kind == COPY_TO_PLAIN)
        return direct->copy(on->device, NULL, next->to, next->from, next->bytes);
    if (next->kind != LAUNCH) return HD_OK;
    hd_launch_block block;
    memcpy(&block, next->kept, next->kept_bytes);
    hd_status status = direct->launch(on->device, NULL, next->function, &block);
    return status == HD_OK
               ? HD_OK
               : hd_prefix_error(status, "kernel '%s' failed on %s", next->function->signature->name, on->device->id);
}

static void run_oldest(stream *on) {
    step *oldest = STAILQ_FIRST(&on->steps);
    STAILQ_REMOVE_HEAD(&on->steps, link);
    hd_message earlier;
    hd_save_error(&earlier);
    hd_trace_assume_origin(&oldest->origin);
    hd_status status = run_step(on, oldest);
    hd_trace_assume_origin(NULL);
    if (status != HD_OK) {
        on->error = status;
        hd_save_error(&on->message);
        hd_restore_error(HD_OK, &earlier);
    }
    on->held_bytes -= sizeof *oldest + oldest->kept_bytes;
    on->copies_to_plain -= oldest->kind == COPY_TO_PLAIN;
    let_go(oldest->event);
    free(oldest);
}

// The caller holds the event.
static void run_until(event *awaited) {
    while (awaited->pending_on) run_oldest(awaited->pending_on);
}

static void run_all(stream *on) {
    while (!STAILQ_EMPTY(&on->steps)) run_oldest(on);
}

static hd_status hold(stream *on, const step *fields, const void *kept, size_t kept_bytes) {
    step *added = malloc(sizeof *added + kept_bytes);
    if (!added) return hd_fail_no_memory();
    *added = *fields;
    added->kept_bytes = kept_bytes;
    if (hd_is_tracing()) added->origin = hd_trace_origin(on->device, on);
    if (kept) added->from = memcpy(added->kept, kept, kept_bytes);
    pthread_mutex_lock(&lock);
    while (on->held_bytes > MOST_HELD_BYTES) run_oldest(on);
    STAILQ_INSERT_TAIL(&on->steps, added, link);
    on->held_bytes += sizeof *added + kept_bytes;
    on->copies_to_plain += added->kind == COPY_TO_PLAIN;
    if (added->event) added->event->holders++;
    pthread_mutex_unlock(&lock);
    return HD_OK;
}

// An unchecked file may pass plain memory, which the program can read again or release before its wait.
static hd_status launch(hd_device *device, void *on, const hd_function *function, hd_launch_block *block) {
    TRY(hold(on, &(step){.kind = LAUNCH, .function = function}, block, function->block_bytes));
    if (hd_arguments_are_in_reach(device, function->signature, block->arguments)) return HD_OK;
    pthread_mutex_lock(&lock);
    run_all(on);
    pthread_mutex_unlock(&lock);
    return HD_OK;
}

static hd_status error_of(const stream *on) {
    return on->error == HD_OK ? HD_OK : hd_restore_error(on->error, &on->message);
}

static bool writes(const step *each, uintptr_t start, size_t bytes) {
    return each->kind == COPY_TO_PLAIN && (uintptr_t)each->to < start + bytes &&
           start < (uintptr_t)each->to + each->bytes;
}

static hd_status await_plain(hd_device *device, void *handle, const void *memory, size_t bytes) {
    (void)device;
    stream *on = handle;
    pthread_mutex_lock(&lock);
    size_t seen = 0, needed = 0;
    for (const step *each = STAILQ_FIRST(&on->steps); each && on->copies_to_plain; each = STAILQ_NEXT(each, link)) {
        seen++;
        if (writes(each, (uintptr_t)memory, bytes)) needed = seen;
    }
    while (needed--) run_oldest(on);
    hd_status status = error_of(on);
    pthread_mutex_unlock(&lock);
    return status;
}

static hd_status wait_for_stream(hd_device *device, void *handle) {
    (void)device;
    stream *on = handle;
    if (!on) return HD_OK;
    pthread_mutex_lock(&lock);
    run_all(on);
    hd_status status = error_of(on);
    on->error = HD_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

static hd_status copy(hd_device *device, void *on, void *to, const void *from, size_t bytes) {
    if (!on) return direct->copy(device, NULL, to, from, bytes);
    bool is_from_plain = hd_blocks_overlapping(from, 1).device != device;
    if (is_from_plain && bytes > MOST_HELD_BYTES) {
        TRY(wait_for_stream(device, on));
        return direct->copy(device, NULL, to, from, bytes);
    }
    if (is_from_plain) TRY(await_plain(device, on, from, bytes));
    step_kind kind = hd_blocks_overlapping(to, 1).device == device ? COPY : COPY_TO_PLAIN;
    return hold(on, &(step){.kind = kind, .to = to, .from = from, .bytes = bytes}, is_from_plain ? from : NULL,
                is_from_plain ? bytes : 0);
}

static hd_status create_stream(hd_device *device, void **out) {
    stream *made = *out = calloc(1, sizeof *made);
    if (!made) return hd_fail_no_memory();
    made->device = device;
    STAILQ_INIT(&made->steps);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&streams, made, link);
    pthread_mutex_unlock(&lock);
    return HD_OK;
}

static void destroy_stream(hd_device *device, void *handle) {
    (void)device;
    stream *on = handle;
    pthread_mutex_lock(&lock);
    run_all(on);
    LIST_REMOVE(on, link);
    pthread_mutex_unlock(&lock);
    free(on);
}

static void destroy_event(hd_device *device, void *held) {
    (void)device;
    pthread_mutex_lock(&lock);
    let_go(held);
    pthread_mutex_unlock(&lock);
}

static hd_status record_event(hd_device *device, void *on, bool is_timed, void **out) {
    (void)is_timed;
    destroy_event(device, *out);
    event *made = *out = malloc(sizeof *made);
    if (!made) return hd_fail_no_memory();
    *made = (event){on, .holders = 1};
    hd_status status = hold(on, &(step){.kind = RECORD, .event = made}, NULL, 0);
    if (status != HD_OK) made->pending_on = NULL;
    return status;
}

static hd_status hold_until(hd_device *device, void *on, void *awaited) {
    (void)device;
    return hold(on, &(step){.kind = AWAIT, .event = awaited}, NULL, 0);
}

// Without the lock: the pool asks while it holds its own.
static bool is_pending(hd_device *device, void *asked) { return (void)device, ((event *)asked)->pending_on; }

static hd_status wait_for_event(hd_device *device, void *awaited) {
    (void)device;
    pthread_mutex_lock(&lock);
    run_until(awaited);
    pthread_mutex_unlock(&lock);
    return HD_OK;
}

static hd_status measure(hd_device *device, void *start, void *end, double *seconds) {
    (void)device;
    *seconds = (double)(((event *)end)->time_ns - ((event *)start)->time_ns) * 1e-9;
    return HD_OK;
}

bool hd_held_work_finish(void) {
    pthread_mutex_lock(&lock);
    bool has_streams = !LIST_EMPTY(&streams);
    for (stream *each = LIST_FIRST(&streams); each; each = LIST_NEXT(each, link)) run_all(each);
    pthread_mutex_unlock(&lock);
    return has_streams;
}

static void drop_copies(stream *on, uintptr_t start, size_t bytes) {
    for (step *each = STAILQ_FIRST(&on->steps); each; each = STAILQ_NEXT(each, link))
        if (writes(each, start, bytes)) each->kind = DROPPED, on->copies_to_plain--;
}

void hd_held_work_spare_stack(void) {
    pthread_attr_t attributes;
    if (!hd_checks_are_on() || pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    void *stack;
    size_t bytes;
    pthread_attr_getstack(&attributes, &stack, &bytes);
    pthread_attr_destroy(&attributes);
    pthread_mutex_lock(&lock);
    for (stream *each = LIST_FIRST(&streams); each; each = LIST_NEXT(each, link))
        drop_copies(each, (uintptr_t)stack, bytes);
    pthread_mutex_unlock(&lock);
}

void hd_held_work_lock(void) { pthread_mutex_lock(&lock); }
void hd_held_work_unlock(void) { pthread_mutex_unlock(&lock); }

const hd_backend *hd_holding_back(const hd_backend *cpu) {
    static hd_backend holding;
    direct = cpu;
    holding = *cpu;
    holding.launch = launch;
    holding.copy = copy;
    holding.await_plain = await_plain;
    holding.stream_create = create_stream;
    holding.stream_wait = wait_for_stream;
    holding.stream_wait_event = hold_until;
    holding.stream_destroy = destroy_stream;
    holding.event_record = record_event;
    holding.event_is_pending = is_pending;
    holding.event_wait = wait_for_event;
    holding.event_elapsed = measure;
    holding.event_destroy = destroy_event;
    return &holding;
}
