// A timeline as one HTML file: page.html, with a list of JSON records where its mark stands.
#include "tool/trace/formats.h"
#include "tool/trace/text.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char page_template[];
#define MARK "@RECORDS@"

// A browser takes about this many slices. A longer trace is cut into steps, and the short slices of a step are merged.
enum { MOST_EVENTS = 200000, STEPS = 20000 };

// Short slices at one depth of a track.
typedef struct {
    unsigned track, depth;
    int64_t start_ns, end_ns;
    uint64_t count;
    const char *category;
} run;

static FILE *out;
static int64_t step_ns;
static void *runs;

static void begin_slice(unsigned track_number, unsigned depth, int64_t start_ns, int64_t end_ns, const char *category) {
    fprintf(out, "[\"slice\",%u,%u,%" PRId64 ",%" PRId64 ",\"%s\",", track_number, depth, start_ns, end_ns, category);
}

static void end_run(run *ended) {
    if (!ended->count) return;
    begin_slice(ended->track, ended->depth, ended->start_ns, ended->end_ns, ended->category);
    fprintf(out, "\"%" PRIu64 " short, merged\",[]],\n", ended->count);
    ended->count = 0;
}

static int compare_rows(const void *a, const void *b) { return memcmp(a, b, 2 * sizeof(unsigned)); }

static void merge(const slice *added) {
    run key = {added->track->number, .depth = added->depth}, **known = tfind(&key, &runs, compare_rows);
    if (!known)
        known = or_out_of_memory(
            tsearch(memcpy(or_out_of_memory(malloc(sizeof key)), &key, sizeof key), &runs, compare_rows));
    run *open = *known;
    if (added->start_ns / step_ns != open->start_ns / step_ns) end_run(open);
    if (!open->count++) open->start_ns = added->start_ns, open->category = added->category;
    open->end_ns = added->end_ns;
}

static void add_fact(void *count, const char *key, const char *text, double number) {
    fprintf(out, "%s[\"%s\",", (*(int *)count)++ ? "," : "", key);
    if (text)
        write_json_text(out, text);
    else
        fprintf(out, "%.0f", number);
    fputc(']', out);
}

static void add_slice(const slice *added) {
    if (added->end_ns - added->start_ns < step_ns) {
        merge(added);
        return;
    }
    begin_slice(added->track->number, added->depth, added->start_ns, added->end_ns, added->category);
    write_json_text(out, added->name);
    fputs(",[", out);
    list_facts(added, add_fact, &(int){0});
    fputc(']', out);
    if (added->origin) fprintf(out, ",%u,%" PRId64, added->origin->number, added->queued_ns);
    fputs("],\n", out);
}

static void add_process(const trace_process *process) {
    fprintf(out, "[\"process\",%d,", process->id);
    write_json_text(out, process->name);
    fputs("],\n", out);
}

static void add_track(const track *added) {
    fprintf(out, "[\"track\",%d,", added->is_thread);
    write_json_text(out, added->name);
    fputs("],\n", out);
}

static const char *mark(void) { return strstr((const char *)page_template, MARK); }

static void begin(FILE *to, const trace_facts *facts) {
    out = to;
    step_ns = facts->events > MOST_EVENTS ? facts->duration_ns / STEPS : 0;
    fwrite(page_template, 1, (size_t)(mark() - (const char *)page_template), out);
}

static void end_and_release(void *ended) {
    end_run(ended);
    free(ended);
}

static void end(const trace_facts *facts) {
    tdestroy(runs, end_and_release);
    fputs("[\"end\",", out);
    write_json_text(out, facts->command);
    fprintf(out, ",%" PRId64 ",", step_ns);
    write_json_text(out, facts->summary);
    fprintf(out, "]%s", mark() + strlen(MARK));
}

const trace_format page_format = {{add_process, add_track, add_slice, NULL, NULL}, begin, end};
