#include "tool/trace/slices.h"

#include "tool/trace/text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEPTH = 1024,
    MOST_LANES = 64,
    SORTED_WORK = 1 << 15, // CUPTI's records come in no order, but not far from it
    PAST_ALL_IDS = 1 << 22,
};

// With texts of its own.
typedef struct kept_event {
    hd_trace_event event;
    struct kept_event *outer;
    char texts[];
} kept_event;

// What tracks belong to: a thread, or a queue or stream of a device.
typedef struct {
    struct {
        int thread;
        uint32_t queue, stream;
        char device[24];
    } key;
    track *lanes[MOST_LANES];
    int64_t ends_ns[MOST_LANES];
    kept_event *innermost;
    uint64_t depth;
} owner;

static const trace_sink *const *listeners;
static int64_t trace_start_ns, trace_end_ns;
static unsigned track_count;

static trace_process process;
static void *owners;
static kept_event *unsorted[SORTED_WORK];
static size_t unsorted_count;

#define TELL(slot, ...)                                            \
    for (const trace_sink *const *each = listeners; *each; each++) \
        if ((*each)->slot) (*each)->slot(__VA_ARGS__)

static int64_t in_trace(int64_t time_ns) { return time_ns > trace_start_ns ? time_ns - trace_start_ns : 0; }

static kept_event *keep(const hd_trace_event *event) {
    hd_trace_event copied = *event;
    const char **texts[] = {&copied.name, &copied.kernel, &copied.text, &copied.device};
    size_t bytes = sizeof(kept_event);
    for (int i = 0; i < 4; i++) bytes += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    kept_event *kept = or_out_of_memory(malloc(bytes));
    char *next = kept->texts;
    for (int i = 0; i < 4; i++) {
        const char *text = *texts[i];
        if (text) *texts[i] = next, next = stpcpy(next, text) + 1;
    }
    kept->event = copied;
    return kept;
}

static int compare_owners(const void *a, const void *b) { return memcmp(a, b, sizeof((owner *)a)->key); }

static owner *find_owner(int thread, const hd_trace_event *work) {
    __typeof__((owner){0}.key) key = {.thread = thread};
    if (work) {
        key.queue = work->queue;
        key.stream = work->stream;
        strncpy(key.device, work->device ?: "", sizeof key.device - 1);
    }
    owner **known = tfind(&key, &owners, compare_owners);
    if (known) return *known;
    owner *added = or_out_of_memory(calloc(1, sizeof *added));
    added->key = key;
    return *(owner **)or_out_of_memory(tsearch(added, &owners, compare_owners));
}

static char *name_lane(const owner *of, unsigned lane) {
    if (of->key.thread) return formatted("thread %d", of->key.thread);
    const char *overlap = lane ? ", overlapping" : "";
    if (of->key.queue) return formatted("%s queue %u%s", of->key.device, of->key.queue, overlap);
    if (of->key.stream) return formatted("%s stream %u%s", of->key.device, of->key.stream, overlap);
    return formatted("%s outside queues%s", of->key.device, overlap);
}

static const track *track_of(owner *of, unsigned lane) {
    if (of->lanes[lane]) return of->lanes[lane];
    track *added = of->lanes[lane] = or_out_of_memory(malloc(sizeof *added));
    *added = (track){&process, of->key.thread ?: PAST_ALL_IDS + (int)track_count, track_count, name_lane(of, lane),
                     of->key.thread};
    track_count++;
    TELL(add_track, added);
    return added;
}

static const char *category_of(hd_trace_kind kind) {
    static const char *const names[] = {[HD_TRACE_CALL] = "call",          [HD_TRACE_WAIT] = "wait",
                                        [HD_TRACE_DRIVER_CALL] = "driver", [HD_TRACE_LOAD] = "load",
                                        [HD_TRACE_REGION] = "region",      [HD_TRACE_KERNEL] = "kernel",
                                        [HD_TRACE_COPY] = "copy",          [HD_TRACE_FILL] = "fill"};
    return names[kind];
}

static slice slice_of(const hd_trace_event *event, int64_t end_ns) {
    slice made = {.start_ns = in_trace(event->time_ns),
                  .end_ns = in_trace(end_ns),
                  event->name ?: "",
                  category_of(event->kind),
                  event};
    if (made.end_ns < made.start_ns) made.end_ns = made.start_ns;
    return made;
}

static void begin_span(const hd_trace_event *event) {
    owner *thread = find_owner(event->thread, NULL);
    if (thread->depth++ >= MOST_DEPTH) {
        TELL(add_loss, 1, "spans were nested more than 1024 deep; end each region");
        return;
    }
    kept_event *kept = keep(event);
    kept->outer = thread->innermost;
    thread->innermost = kept;
}

// A forked child may end a region that its parent began. `end` is NULL for a span that has none.
static void end_span(owner *thread, const hd_trace_event *end) {
    if (!thread->depth) return;
    if (--thread->depth >= MOST_DEPTH) return;
    kept_event *begun = thread->innermost;
    thread->innermost = begun->outer;
    slice span = slice_of(&begun->event, end ? end->time_ns : trace_end_ns);
    span.track = track_of(thread, 0);
    span.depth = (unsigned)thread->depth;
    span.result = end ? end->text : NULL;
    span.is_unfinished = !end;
    TELL(add_slice, &span);
    free(begun);
}

static char *name_work(const hd_trace_event *work) {
    static const char *const sides[] = {
        [HD_DEVICE] = "device", [HD_HOST] = "pinned", [HD_SHARED] = "shared", [HD_PLAIN] = "host"};
    if (work->kind == HD_TRACE_COPY) return formatted("%s to %s", sides[work->from_space], sides[work->space]);
    return demangled(work->kind == HD_TRACE_FILL ? "fill" : work->name ?: "");
}

static void place_work(const hd_trace_event *event) {
    slice work = slice_of(event, event->end_ns);
    owner *queue = find_owner(0, event);
    unsigned lane = 0;
    while (lane + 1 < MOST_LANES && queue->ends_ns[lane] > work.start_ns) lane++;
    queue->ends_ns[lane] = work.end_ns;
    work.track = track_of(queue, lane);
    if (event->thread) work.origin = track_of(find_owner(event->thread, NULL), 0);
    work.queued_ns = in_trace(event->queued_ns);
    char *name = name_work(event);
    work.name = name;
    TELL(add_slice, &work);
    free(name);
}

static int compare_starts(const void *a, const void *b) {
    int64_t first = (*(kept_event *const *)a)->event.time_ns, second = (*(kept_event *const *)b)->event.time_ns;
    return (first > second) - (first < second);
}

static void place_earliest(size_t count) {
    qsort(unsorted, unsorted_count, sizeof(kept_event *), compare_starts);
    for (size_t i = 0; i < count; i++) {
        place_work(&unsorted[i]->event);
        free(unsorted[i]);
    }
    unsorted_count -= count;
    memmove(unsorted, unsorted + count, unsorted_count * sizeof(kept_event *));
}

static void take_event(const spool *from, const hd_trace_event *event) {
    (void)from;
    if (event->kind < HD_TRACE_END) {
        begin_span(event);
    } else if (event->kind == HD_TRACE_END) {
        end_span(find_owner(event->thread, NULL), event);
    } else if (event->kind <= HD_TRACE_FILL) {
        unsorted[unsorted_count++] = keep(event);
        if (unsorted_count == SORTED_WORK) place_earliest(SORTED_WORK / 2);
    } else if (event->kind == HD_TRACE_LOST) {
        TELL(add_loss, event->count, event->name ?: "");
    } else {
        TELL(add_memory, &process, event, in_trace(event->time_ns));
    }
}

static void end_open_spans(const void *node, VISIT when, int depth) {
    (void)depth;
    owner *thread = *(owner *const *)node;
    while ((when == postorder || when == leaf) && thread->depth) end_span(thread, NULL);
}

static void release_owner(void *ended) {
    for (track **lane = ((owner *)ended)->lanes; lane < ((owner *)ended)->lanes + MOST_LANES && *lane; lane++) {
        free((char *)(*lane)->name);
        free(*lane);
    }
    free(ended);
}

static void tell_of_drops(const spool *from) {
    if (from->is_damaged) TELL(add_loss, 1, "a process overwrote its record of them, and the rest of it is lost too");
    if (!from->header.dropped) return;
    char *reason =
        formatted("they could not be written (%s); set TMPDIR to a folder with room", strerror(from->header.error));
    TELL(add_loss, from->header.dropped, reason);
    free(reason);
}

static void slice_spool(spool *from, int id) {
    char *name = name_of_process(from);
    process = (trace_process){id, name};
    TELL(add_process, &process);
    read_spool(from, &(spool_cursor){0}, take_event);
    place_earliest(unsorted_count);
    twalk(owners, end_open_spans);
    tell_of_drops(from);
    tdestroy(owners, release_owner);
    owners = NULL;
    free(name);
}

void slice_spools(spool_folder *folder, const trace_sink *const *sinks, int64_t start_ns, int64_t end_ns) {
    listeners = sinks;
    trace_start_ns = start_ns;
    trace_end_ns = end_ns;
    for (size_t i = 0; i < folder->count; i++) {
        // After an exec, or in a container, an id comes again.
        spool *each = &folder->spools[i];
        bool is_repeated = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            is_repeated |= folder->spools[earlier].header.pid == each->header.pid;
        if (each->header.end) slice_spool(each, is_repeated ? 2 * PAST_ALL_IDS + (int)i : each->header.pid);
    }
}

void list_facts(const slice *of, fact_taker *add, void *context) {
    const hd_trace_event *event = of->event;
    if (event->kernel) {
        char *name = demangled(event->kernel);
        add(context, "kernel", name, 0);
        free(name);
    }
    if (event->text) add(context, "arguments", event->text, 0);
    if (of->result) add(context, "result", of->result, 0);
    if (of->is_unfinished) add(context, "unfinished", "the trace has no end for it", 0);
    if (event->device) add(context, "device", event->device, 0);
    if (event->kind == HD_TRACE_KERNEL) add(context, "range", spell_sizes(event->range).text, 0);
    if (event->group[0]) add(context, "group", spell_sizes(event->group).text, 0);
    if (event->bytes) add(context, "bytes", NULL, (double)event->bytes);
}
