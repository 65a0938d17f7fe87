// The calls that a thread is in.
#include "runtime/arithmetic.h"
#include "runtime/trace/printing.h"
#include "runtime/trace/trace.h"

static _Thread_local struct {
    unsigned depth, mutes;
    const hd_queue *queue;
    bool is_waiting;
} this_thread;

void hd_trace_mute_(void) { this_thread.mutes++; }
void hd_trace_unmute_(void) { this_thread.mutes--; }
bool hd_trace_is_muted_(void) { return this_thread.mutes; }

const hd_queue *hd_trace_current_queue(void) { return this_thread.depth ? this_thread.queue : NULL; }
bool hd_trace_is_waiting(void) { return this_thread.depth && this_thread.is_waiting; }

static const hd_queue *queue_among(const hd_argument *arguments) {
    for (const hd_argument *each = arguments; each && each->name; each++)
        if (each->type.form == HD_SHOW_QUEUE) return *(hd_queue *const *)each->place;
    return NULL;
}

void hd_trace_begin_(hd_trace_event *event, const hd_argument *arguments) {
    if (!this_thread.depth++) {
        this_thread.queue = queue_among(arguments);
        this_thread.is_waiting = event->kind == HD_TRACE_WAIT;
    }
    hd_message text;
    if (hd_trace_wants_details_() && arguments && !event->text) {
        *text.text = '\0';
        hd_print_arguments(&text, arguments);
        event->text = text.text;
    }
    event->thread = hd_trace_thread();
    event->time_ns = hd_now_ns();
    hd_trace_tell_(event);
    event->text = NULL;
}

void hd_trace_end_(const hd_argument *result, const hd_argument *arguments) {
    hd_trace_event event = {HD_TRACE_END, hd_trace_thread(), .time_ns = hd_now_ns()};
    hd_message text;
    if (result && (hd_trace_wants_details_() || hd_is_failure(result))) {
        *text.text = '\0';
        hd_print_result(&text, result, hd_trace_wants_details_() ? arguments : NULL);
        event.text = text.text;
    }
    this_thread.depth--;
    hd_trace_tell_(&event);
}
