#include "tool/trace/summary.h"

#include "runtime/arithmetic.h"
#include "tool/trace/table.h"
#include "tool/trace/text.h"

#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// A program may give each turn of a loop a region of its own.
enum { MOST_NAMES = 4096 };

typedef enum { KERNELS, COPIES, CALLS, REGIONS, DEVICES, PEAKS, LABELS, LOSSES, SECTIONS } section;

typedef struct {
    char *name, *place;
    int process; // 0 where all are added up
    char *process_name;
    uint64_t count, bytes, total, least, most;

    // Of a device, whose `total` is its busy time, and whose `most` is its longest gap.
    uint64_t first_ns, last_ns, gap_start_ns;
    char *after_gap;
} total;

static struct {
    void *index;
    total *all[MOST_NAMES + 1];
    size_t count;
} sections[SECTIONS];

static unsigned process_count;

static int compare_keys(const void *a, const void *b) {
    const total *first = a, *second = b;
    if (first->process != second->process) return first->process < second->process ? -1 : 1;
    return strcmp(first->name, second->name) ?: strcmp(first->place, second->place);
}

static total *total_of(section in, const char *name, const char *place, const trace_process *process) {
    total key = {(char *)name, (char *)(place ?: ""), .process = process ? process->id : 0};
    total **known = tfind(&key, &sections[in].index, compare_keys);
    if (known) return *known;
    if (sections[in].count > MOST_NAMES) return sections[in].all[MOST_NAMES];
    if (sections[in].count == MOST_NAMES) key = (total){.name = "(all further names)", .place = ""};
    total *added = sections[in].all[sections[in].count++] = or_out_of_memory(malloc(sizeof *added));
    *added = (total){copy_or_null(key.name), copy_or_null(key.place), key.process,
                     process ? formatted("%d %s", process->id, process->name) : NULL, .least = UINT64_MAX};
    or_out_of_memory(tsearch(added, &sections[in].index, compare_keys));
    return added;
}

static void count_in(total *sum, uint64_t amount) {
    sum->count++;
    sum->total += amount;
    sum->least = hd_min(sum->least, amount);
    sum->most = hd_max(sum->most, amount);
}

// A device is busy while any of its queues is.
static void occupy(const slice *work) {
    total *device = total_of(DEVICES, work->event->device ?: "", NULL, work->track->process);
    uint64_t start = (uint64_t)work->start_ns, end = (uint64_t)work->end_ns;
    if (!device->count++) device->first_ns = device->last_ns = start;
    if (start > device->last_ns + device->most) {
        device->most = start - device->last_ns;
        device->gap_start_ns = device->last_ns;
        free(device->after_gap);
        device->after_gap = copy_or_null(work->name);
    }
    if (end <= device->last_ns) return;
    device->total += end - hd_max(start, device->last_ns);
    device->last_ns = end;
}

static void add_slice(const slice *added) {
    hd_trace_kind kind = added->event->kind;
    section in = kind == HD_TRACE_REGION ? REGIONS : CALLS;
    if (!added->track->is_thread) in = kind == HD_TRACE_KERNEL ? KERNELS : COPIES, occupy(added);
    total *sum = total_of(in, added->name, added->track->is_thread ? NULL : added->event->device, NULL);
    count_in(sum, (uint64_t)(added->end_ns - added->start_ns));
    sum->bytes += added->event->bytes;
}

static void add_memory(const trace_process *process, const hd_trace_event *event, int64_t time_ns) {
    (void)time_ns;
    total *peak = total_of(PEAKS, spell_space(event).text, event->device, process);
    peak->total = hd_max(peak->total, event->live_bytes);
    peak->bytes = event->live_bytes;
    peak->count += event->kind == HD_TRACE_ALLOCATE || event->kind == HD_TRACE_DRIVER_ALLOCATE;
    if (event->kind == HD_TRACE_LABEL) count_in(total_of(LABELS, event->name ?: "", event->device, NULL), event->bytes);
}

static void add_process(const trace_process *process) { (void)process, process_count++; }
static void add_loss(uint64_t count, const char *reason) { total_of(LOSSES, reason, NULL, NULL)->total += count; }

const trace_sink summary_sink = {add_process, NULL, add_slice, add_memory, add_loss};

PRINTF_LIKE(1) static short_text spell(const char *format, ...) {
    short_text spelled;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spelled.text, sizeof spelled.text, format, arguments);
    va_end(arguments);
    return spelled;
}

#define COUNT(number) spell("%" PRIu64, number).text
#define TIME(nanoseconds) spell_time((double)(nanoseconds)).text
#define MEAN(sum) TIME((double)(sum)->total / (double)(sum)->count)
#define SHARE(part, whole) spell("%.1f%%", 100 * (double)(part) / (double)hd_max(whole, 1)).text

static const char *process_of(const total *sum) { return process_count > 1 ? sum->process_name : NULL; }

static void add_total(table *to, section in, const total *sum, uint64_t whole) {
    uint64_t span = sum->last_ns - sum->first_ns;
    if (in == KERNELS)
        ADD_ROW(to, sum->name, sum->place, COUNT(sum->count), TIME(sum->total), SHARE(sum->total, whole), MEAN(sum),
                TIME(sum->least), TIME(sum->most));
    if (in == COPIES)
        ADD_ROW(to, sum->name, sum->place, COUNT(sum->count), TIME(sum->total), spell_bytes(sum->bytes).text,
                spell("%.2f", (double)sum->bytes / (double)hd_max(sum->total, 1)).text);
    if (in == CALLS || in == REGIONS)
        ADD_ROW(to, sum->name, COUNT(sum->count), TIME(sum->total), MEAN(sum), TIME(sum->most));
    if (in == DEVICES)
        ADD_ROW(to, sum->name, TIME(sum->total), TIME(span - sum->total), SHARE(span - sum->total, span),
                sum->most ? TIME(sum->most) : NULL, sum->most ? TIME(sum->gap_start_ns) : NULL, sum->after_gap,
                process_of(sum));
    if (in == PEAKS)
        ADD_ROW(to, sum->name, sum->place, COUNT(sum->count), spell_bytes(sum->total).text,
                spell_bytes(sum->bytes).text, process_of(sum));
    if (in == LABELS) ADD_ROW(to, sum->name, sum->place, COUNT(sum->count), spell_bytes(sum->most).text);
}

static int compare_totals(const void *a, const void *b) {
    const total *first = *(total *const *)a, *second = *(total *const *)b;
    if (first->total != second->total) return first->total > second->total ? -1 : 1;
    return compare_keys(first, second);
}

static void write_section(FILE *to, section in) {
    const char *process = process_count > 1 ? "process" : NULL;
    const struct {
        const char *alignments, *headings[MOST_COLUMNS];
    } layouts[] = {
        [KERNELS] = {"llrrrrrr", {"kernel", "device", "count", "time", "share", "mean", "least", "most"}},
        [COPIES] = {"llrrrr", {"copy", "device", "count", "time", "size", "GB/s"}},
        [CALLS] = {"lrrrr", {"call", "count", "time", "mean", "most"}},
        [REGIONS] = {"lrrrr", {"region", "count", "time", "mean", "most"}},
        [DEVICES] = {"lrrrrrll", {"device", "busy", "idle", "share", "longest gap", "at", "before", process}},
        [PEAKS] = {"llrrrl", {"memory", "device", "blocks", "peak", "at the end", process}},
        [LABELS] = {"llrr", {"label", "device", "blocks", "largest"}},
    };
    table rows = {.alignments = layouts[in].alignments};
    add_row(&rows, layouts[in].headings);
    uint64_t whole = 0;
    for (size_t i = 0; i < sections[in].count; i++) whole += sections[in].all[i]->total;
    for (size_t i = 0; i < sections[in].count; i++) add_total(&rows, in, sections[in].all[i], whole);
    write_table(to, &rows);
}

static void release(void *ended) {
    total *sum = ended;
    free(sum->name), free(sum->place), free(sum->process_name), free(sum->after_gap), free(sum);
}

void write_summary(FILE *to) {
    for (section in = 0; in < SECTIONS; in++)
        qsort(sections[in].all, sections[in].count, sizeof(total *), compare_totals);
    for (section in = 0; in < LOSSES; in++) write_section(to, in);
    for (size_t i = 0; i < sections[LOSSES].count; i++) {
        const total *loss = sections[LOSSES].all[i];
        char *reason = for_terminal(loss->name, SIZE_MAX, NULL);
        fprintf(to, "%swarning: the trace lacks %" PRIu64 " event%s: %s\n", i ? "" : "\n", loss->total,
                loss->total == 1 ? "" : "s", reason);
        free(reason);
    }
    for (section in = 0; in < SECTIONS; in++) tdestroy(sections[in].index, release);
}
