// A call takes one line if nothing comes between its beginning and its end, and otherwise two.
#include "tool/trace/calls.h"

#include "tool/trace/text.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 32 };

typedef struct {
    int process, id;
    uint64_t depth;
    char *names[MOST_DEPTH];
    int64_t starts_ns[MOST_DEPTH];
} thread;

static void *threads;
static const thread *line_owner; // whose latest call has its line open

// Whole lines go out in one write, so that the program's own do not land inside them.
static FILE *lines;
static char *lines_text;
static size_t lines_bytes;

static int compare(const void *a, const void *b) { return memcmp(a, b, 2 * sizeof(int)); }

static thread *thread_of(int process, int id) {
    thread **known = tfind(&(int[]){process, id}, &threads, compare);
    if (known) return *known;
    thread *added = or_out_of_memory(calloc(1, sizeof *added));
    added->process = process;
    added->id = id;
    return *(thread **)or_out_of_memory(tsearch(added, &threads, compare));
}

static void print_text(const char *text) {
    char *shown = for_terminal(text, SIZE_MAX, NULL);
    fputs(shown, lines);
    free(shown);
}

static void interrupt_line(void) {
    if (line_owner) fputs(" ...\n", lines);
    line_owner = NULL;
}

static void start_line(const thread *on) {
    interrupt_line();
    fprintf(lines, "[%d] %*s", on->id, 2 * (int)on->depth, "");
}

static void begin(thread *on, const hd_trace_event *event) {
    const char *name = event->name ?: "";
    if (on->depth < MOST_DEPTH) {
        bool is_region = event->kind == HD_TRACE_REGION;
        on->names[on->depth] = is_region ? formatted("region \"%s\"", name) : copy_or_null(name);
        on->starts_ns[on->depth] = event->time_ns;
        start_line(on);
        print_text(on->names[on->depth]);
        if (event->text) fputc('(', lines), print_text(event->text), fputc(')', lines);
        line_owner = on;
    }
    on->depth++;
}

static void write_lines(void) {
    fflush(lines);
    fwrite(lines_text, 1, lines_bytes, stderr);
    fseek(lines, 0, SEEK_SET);
}

static void end(thread *on, const hd_trace_event *event) {
    if (!on->depth) return;
    if (--on->depth >= MOST_DEPTH) return;
    if (line_owner != on) {
        start_line(on);
        fputs("... ", lines);
        print_text(on->names[on->depth]);
    }
    if (event->text) fputs(" = ", lines), print_text(event->text);
    fprintf(lines, " <%s>\n", spell_time((double)event->time_ns - (double)on->starts_ns[on->depth]).text);
    line_owner = NULL;
    free(on->names[on->depth]);
    on->names[on->depth] = NULL;
    if (ftell(lines) > BUFSIZ) write_lines();
}

static void print_event(const spool *from, const hd_trace_event *event) {
    if (event->kind > HD_TRACE_END) return;
    (event->kind == HD_TRACE_END ? end : begin)(thread_of(from->header.pid, event->thread), event);
}

void print_new_calls(spool_folder *folder) {
    if (!lines) lines = or_out_of_memory(open_memstream(&lines_text, &lines_bytes));
    refresh_spools(folder);
    for (size_t i = 0; i < folder->count; i++) read_spool(&folder->spools[i], &folder->spools[i].printed, print_event);
    interrupt_line();
    write_lines();
}

static void release(void *ended) {
    for (int depth = 0; depth < MOST_DEPTH; depth++) free(((thread *)ended)->names[depth]);
    free(ended);
}

void end_printing_calls(void) {
    tdestroy(threads, release);
    fclose(lines);
    free(lines_text);
}
