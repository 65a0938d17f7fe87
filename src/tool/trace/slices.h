// Turns events into slices on tracks, for the summary and the files. Its memory does not grow with their number.
#pragma once

#include "tool/trace/spools.h"

typedef struct {
    int id; // its own, unless an earlier process of the trace had that
    const char *name;
} trace_process;

// A thread; or a queue or stream, which has more than one where its work overlaps.
typedef struct {
    const trace_process *process;
    int id;          // a thread's own; for the rest above any thread's
    unsigned number; // among all tracks, from 0
    const char *name;
    bool is_thread;
} track;

// A thread's come in the order of their ends, and a process's work in that of its starts. Times count from the trace's
// start.
typedef struct {
    const track *track;
    unsigned depth;
    int64_t start_ns, end_ns;
    const char *name, *category;
    const hd_trace_event *event; // the work, or what began the span
    const char *result;
    bool is_unfinished;

    const track *origin; // the thread that queued the work, or NULL
    int64_t queued_ns;
} slice;

// Each may be NULL. A track is announced before its first use, and lasts until the next process.
typedef struct {
    void (*add_process)(const trace_process *process);
    void (*add_track)(const track *added);
    void (*add_slice)(const slice *added);
    void (*add_memory)(const trace_process *process, const hd_trace_event *event, int64_t time_ns);
    void (*add_loss)(uint64_t count, const char *reason);
} trace_sink;

// `sinks` ends with NULL. Spans that never ended run to `end_ns`, which is on the events' clock, as `start_ns` is.
void slice_spools(spool_folder *folder, const trace_sink *const *sinks, int64_t start_ns, int64_t end_ns);

// Calls `add` for each fact about the slice, but its name and times. One of `text` and `number` is meant.
typedef void fact_taker(void *context, const char *key, const char *text, double number);
void list_facts(const slice *of, fact_taker *add, void *context);
