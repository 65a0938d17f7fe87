// Chrome's trace format, which Perfetto reads. Users keep these files: docs/tracing.md describes them.
#include "tool/trace/formats.h"
#include "tool/trace/text.h"

#include <inttypes.h>

enum { FORMAT_VERSION = 1 };

static FILE *out;
static uint64_t entries, arrows;

#define MICROSECONDS "%" PRId64 ".%03d"
#define IN_MICROSECONDS(nanoseconds) (nanoseconds) / 1000, (int)((nanoseconds) % 1000)

static void begin_entry(const char *phase, const char *name, int process, int thread) {
    fprintf(out, "%s\n{\"ph\":\"%s\",\"pid\":%d,\"tid\":%d,\"name\":", entries++ ? "," : "", phase, process, thread);
    write_json_text(out, name);
}

static void name_track(const char *kind, int process, int thread, const char *name) {
    begin_entry("M", kind, process, thread);
    fputs(",\"args\":{\"name\":", out);
    write_json_text(out, name);
    fputs("}}", out);
}

static void add_process(const trace_process *process) { name_track("process_name", process->id, 0, process->name); }
static void add_track(const track *added) { name_track("thread_name", added->process->id, added->id, added->name); }

static void add_fact(void *count, const char *key, const char *text, double number) {
    fprintf(out, "%s\"%s\":", (*(int *)count)++ ? "," : ",\"args\":{", key);
    if (text)
        write_json_text(out, text);
    else
        fprintf(out, "%.0f", number);
}

// Each end belongs to the slice that holds its moment.
static void add_arrow_end(const char *phase, const track *on, int64_t time_ns) {
    begin_entry(phase, "queued", on->process->id, on->id);
    fprintf(out, ",\"cat\":\"arrow\",\"id\":%" PRIu64 ",\"ts\":" MICROSECONDS ",\"bp\":\"e\"}", arrows,
            IN_MICROSECONDS(time_ns));
}

static void add_slice(const slice *added) {
    begin_entry("X", added->name, added->track->process->id, added->track->id);
    fprintf(out, ",\"cat\":\"%s\",\"ts\":" MICROSECONDS ",\"dur\":" MICROSECONDS, added->category,
            IN_MICROSECONDS(added->start_ns), IN_MICROSECONDS(added->end_ns - added->start_ns));
    int facts = 0;
    list_facts(added, add_fact, &facts);
    fputs(facts ? "}}" : "}", out);
    if (!added->origin) return;
    arrows++;
    // A reader needs the start first, though the device's clock may be a little ahead.
    add_arrow_end("s", added->origin, added->queued_ns < added->start_ns ? added->queued_ns : added->start_ns);
    add_arrow_end("f", added->track, added->start_ns);
}

static void add_memory(const trace_process *process, const hd_trace_event *event, int64_t time_ns) {
    static const char *const verbs[] = {[HD_TRACE_ALLOCATE] = "allocate",
                                        [HD_TRACE_LABEL] = "label",
                                        [HD_TRACE_FREE] = "free",
                                        [HD_TRACE_DRIVER_ALLOCATE] = "driver allocates",
                                        [HD_TRACE_DRIVER_FREE] = "driver frees"};
    char space[128];
    snprintf(space, sizeof space, "%.24s %s", event->device ?: "", spell_space(event).text);
    begin_entry("i", verbs[event->kind], process->id, event->thread);
    fprintf(out, ",\"cat\":\"memory\",\"s\":\"%c\",\"ts\":" MICROSECONDS, event->thread ? 't' : 'p',
            IN_MICROSECONDS(time_ns));
    int facts = 0;
    add_fact(&facts, "memory", space, 0);
    if (event->name) add_fact(&facts, "label", event->name, 0);
    fprintf(out, ",\"bytes\":%" PRIu64 ",\"address\":\"%#" PRIx64 "\"}}", event->bytes, event->address);
    if (event->kind == HD_TRACE_LABEL) return;
    begin_entry("C", space, process->id, 0);
    fprintf(out, ",\"ts\":" MICROSECONDS ",\"args\":{\"bytes\":%" PRIu64 "}}", IN_MICROSECONDS(time_ns),
            event->live_bytes);
}

static void begin(FILE *to, const trace_facts *facts) {
    (void)facts;
    out = to;
    fputs("{\"traceEvents\":[", out);
}

static void end(const trace_facts *facts) {
    fprintf(out,
            "\n],\n\"displayTimeUnit\":\"ns\",\n\"otherData\":{\"format\":\"heddle-trace\",\"version\":%d,"
            "\"lostEvents\":%" PRIu64 ",\"command\":",
            FORMAT_VERSION, facts->lost_events);
    write_json_text(out, facts->command);
    fputs("}}\n", out);
}

const trace_format chrome_format = {{add_process, add_track, add_slice, add_memory, NULL}, begin, end};
