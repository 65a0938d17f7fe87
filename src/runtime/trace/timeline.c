// Events give only the time between two of them. Each piece of work is placed from the end of the one before, and held
// to what the host knows: it began after it was queued, and ended before it was seen to. That also takes up the drift
// between the two clocks.
#include "runtime/trace/timeline.h"

#include "runtime/arithmetic.h"
#include "runtime/trace/trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

enum { MOST_SPARE_EVENTS = 16 };

typedef struct timed_work {
    STAILQ_ENTRY(timed_work) link;
    hd_trace_event work;
    void *start, *end;
    char name[];
} timed_work;

typedef struct timeline {
    LIST_ENTRY(timeline) link;
    hd_device *device;
    void *stream;

    pthread_mutex_t lock; // several queues may share a stream
    STAILQ_HEAD(, timed_work) pending;
    void *last_end;
    int64_t last_end_ns;
    void *spare[MOST_SPARE_EVENTS];
    unsigned spare_count;
} timeline;

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, timeline) timelines;

static void retire(timeline *line, void *event) {
    if (!event) return;
    if (line->spare_count < MOST_SPARE_EVENTS)
        line->spare[line->spare_count++] = event;
    else
        line->device->backend->event_destroy(line->device, event);
}

static void discard(timeline *line, timed_work *timed) {
    retire(line, timed->start);
    retire(line, timed->end);
    free(timed);
}

static bool record(timeline *line, void **event) {
    *event = line->spare_count ? line->spare[--line->spare_count] : NULL;
    return line->device->backend->event_record(line->device, line->stream, true, event) == HD_OK;
}

static bool measure(const timeline *line, void *from, void *to, int64_t *nanoseconds) {
    double seconds = 0;
    if (line->device->backend->event_elapsed(line->device, from, to, &seconds) != HD_OK) return false;
    *nanoseconds = seconds > 0 ? (int64_t)(seconds * 1e9 + 0.5) : 0;
    return true;
}

static void tell(timeline *line, timed_work *timed) {
    int64_t duration, gap = 0;
    if (!measure(line, timed->start, timed->end, &duration)) {
        hd_trace_lose_(1, "the driver gave no times for this work");
        return;
    }
    if (line->last_end) measure(line, line->last_end, timed->start, &gap);
    hd_trace_event *work = &timed->work;
    int64_t latest = hd_now_ns() - duration, earliest = (int64_t)hd_max(work->queued_ns, line->last_end_ns);
    work->time_ns = (int64_t)hd_max(earliest, hd_min(line->last_end_ns + gap, latest));
    line->last_end_ns = work->end_ns = work->time_ns + duration;
    hd_trace_tell_(work);

    retire(line, line->last_end);
    line->last_end = timed->end;
    timed->end = NULL;
}

// These two bracket the trace's own driver calls, which must show neither in it nor in hd_last_error.
static void begin_aside(hd_message *error) {
    hd_save_error(error);
    hd_trace_mute_();
}

static void end_aside(const hd_message *error) {
    hd_trace_unmute_();
    hd_restore_error(HD_OK, error);
}

static void collect(timeline *line) {
    for (timed_work *oldest; (oldest = STAILQ_FIRST(&line->pending));) {
        if (line->device->backend->event_is_pending(line->device, oldest->end)) return;
        STAILQ_REMOVE_HEAD(&line->pending, link);
        tell(line, oldest);
        discard(line, oldest);
    }
}

static void give_up(timeline *line, const char *reason) {
    uint64_t count = 0;
    for (timed_work *oldest; (oldest = STAILQ_FIRST(&line->pending)); count++) {
        STAILQ_REMOVE_HEAD(&line->pending, link);
        discard(line, oldest);
    }
    hd_trace_lose_(count, reason);
}

// `reason` is NULL, or why the rest will never be told.
static void settle(timeline *line, const char *reason) {
    hd_message error;
    pthread_mutex_lock(&line->lock);
    begin_aside(&error);
    collect(line);
    if (reason) give_up(line, reason);
    end_aside(&error);
    pthread_mutex_unlock(&line->lock);
}

static void settle_at_exit(void) {
    pthread_mutex_lock(&list_lock);
    for (timeline *line = LIST_FIRST(&timelines); line; line = LIST_NEXT(line, link))
        settle(line, "this work had not finished at exit; call hd_wait");
    pthread_mutex_unlock(&list_lock);
}

// The drivers do not work in the child.
static void forget_after_fork(void) {
    pthread_mutex_init(&list_lock, NULL);
    LIST_INIT(&timelines);
}

// Called once a driver has started, so that this runs before the driver's own exit handlers.
static void watch_process(void) {
    atexit(settle_at_exit);
    pthread_atfork(NULL, NULL, forget_after_fork);
}

static timeline *find_locked(const hd_device *device, const void *stream) {
    timeline *line = LIST_FIRST(&timelines);
    while (line && (line->device != device || line->stream != stream)) line = LIST_NEXT(line, link);
    return line;
}

// NULL if out of memory.
static timeline *find_or_add(hd_device *device, void *stream) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_process);
    pthread_mutex_lock(&list_lock);
    timeline *known = find_locked(device, stream), *line = known ?: malloc(sizeof *line);
    if (line && !known) {
        *line = (timeline){.device = device, .stream = stream, .lock = PTHREAD_MUTEX_INITIALIZER};
        STAILQ_INIT(&line->pending);
        LIST_INSERT_HEAD(&timelines, line, link);
    }
    pthread_mutex_unlock(&list_lock);
    return line;
}

static timed_work *copy_of(const hd_trace_event *work) {
    size_t name_bytes = work->name ? strlen(work->name) + 1 : 0;
    timed_work *timed = malloc(sizeof *timed + name_bytes);
    if (!timed) return NULL;
    *timed = (timed_work){.work = *work};
    if (work->name) timed->work.name = memcpy(timed->name, work->name, name_bytes);
    return timed;
}

static hd_status submit_between_events(timeline *line, timed_work *timed, hd_submit *action, void *context) {
    hd_message error;
    begin_aside(&error);
    collect(line);
    timed->work.queued_ns = hd_now_ns();
    bool is_timed = record(line, &timed->start);
    end_aside(&error);

    hd_status status = action(line->device, line->stream, context);

    begin_aside(&error);
    if (status == HD_OK && is_timed && record(line, &timed->end)) {
        STAILQ_INSERT_TAIL(&line->pending, timed, link);
    } else {
        discard(line, timed);
        hd_trace_lose_(status == HD_OK, "the driver refused the events that time this work");
    }
    end_aside(&error);
    return status;
}

hd_status hd_timeline_submit(hd_device *device, void *stream, const hd_trace_event *work, hd_submit *action,
                             void *context) {
    timeline *line = find_or_add(device, stream);
    timed_work *timed = line ? copy_of(work) : NULL;
    if (!timed) {
        hd_trace_lose_(1, "the host was out of memory");
        return action(device, stream, context);
    }
    pthread_mutex_lock(&line->lock);
    hd_status status = submit_between_events(line, timed, action, context);
    pthread_mutex_unlock(&line->lock);
    return status;
}

void hd_timeline_collect(hd_device *device, void *stream) {
    pthread_mutex_lock(&list_lock);
    timeline *line = find_locked(device, stream);
    pthread_mutex_unlock(&list_lock);
    if (line) settle(line, NULL);
}

void hd_timeline_close(hd_device *device, void *stream) {
    pthread_mutex_lock(&list_lock);
    timeline *line = find_locked(device, stream);
    if (line) LIST_REMOVE(line, link);
    pthread_mutex_unlock(&list_lock);
    if (!line) return;
    settle(line, "this work did not finish");
    hd_trace_mute_();
    if (line->last_end) device->backend->event_destroy(device, line->last_end);
    while (line->spare_count) device->backend->event_destroy(device, line->spare[--line->spare_count]);
    hd_trace_unmute_();
    pthread_mutex_destroy(&line->lock);
    free(line);
}
