// Trace points, which tell the subscribers of <heddle/subscriber.h>. What is exported is for the project's own CUPTI
// module, and is no promise to programs.
#pragma once

#include "runtime/trace/argument.h"

#include <heddle/subscriber.h>

// subscribers.c

// Set before the program's constructors run, and never changed.
extern bool hd_has_subscribers __attribute__((visibility("hidden")));
static inline bool hd_is_tracing(void) { return __builtin_expect(hd_has_subscribers, false); }

// Whether there are subscribers, and this runtime is of that release.
HD_API_ bool hd_trace_accepts_(int version);
HD_API_ bool hd_trace_wants_details_(void);

HD_API_ void hd_trace_tell_(const hd_trace_event *event);
HD_API_ void hd_trace_lose_(uint64_t count, const char *reason);

// As gettid, without a system call.
int hd_trace_thread(void);

// spans.c

// `begin` sets the event's thread, time and text. `result` and `arguments` may be NULL.
HD_API_ void hd_trace_begin_(hd_trace_event *event, const hd_argument *arguments);
HD_API_ void hd_trace_end_(const hd_argument *result, const hd_argument *arguments);

// Hides the driver calls that this thread makes for the trace's own sake. The two nest.
HD_API_ void hd_trace_mute_(void);
HD_API_ void hd_trace_unmute_(void);
HD_API_ bool hd_trace_is_muted_(void);

// Of the outermost call that this thread is in.
const hd_queue *hd_trace_current_queue(void);
bool hd_trace_is_waiting(void);

// work.c

// The work that this thread is handing to a driver, without its times; or NULL.
HD_API_ const hd_trace_event *hd_trace_work_in_hand_(void);

// From now on CUPTI tells of CUDA's calls, and maybe of its work; the runtime does not.
HD_API_ void hd_trace_leave_to_cupti_(bool with_work);
bool hd_cupti_tells_calls(void);

// Each of these calls `function` with the variables, inside a span that has their names.

#define HD_TRACED(kind, name, function, ...) \
    HD_IN_SPAN(hd_is_tracing(), kind, name, HD_RESULT_OF_CALL, function, __VA_ARGS__)
#define HD_TRACED_CALL(function, ...) HD_TRACED(HD_TRACE_CALL, __func__, function, __VA_ARGS__)

#define HD_TRACED_VOID(call, function, ...)                                                               \
    do {                                                                                                  \
        if (hd_is_tracing())                                                                              \
            hd_trace_begin_(&(hd_trace_event){HD_TRACE_CALL, .name = (call)}, HD_ARGUMENTS(__VA_ARGS__)); \
        function(__VA_ARGS__);                                                                            \
        if (hd_is_tracing()) hd_trace_end_(NULL, NULL);                                                   \
    } while (0)

// `describe` is a macro that makes an hd_argument of the result.
#define HD_IN_SPAN(is_wanted, kind, span_name, describe, function, ...)              \
    (!(is_wanted) ? (function)(__VA_ARGS__) : ({                                     \
        const hd_argument *arguments_ = HD_ARGUMENTS(__VA_ARGS__);                   \
        hd_trace_begin_(&(hd_trace_event){(kind), .name = (span_name)}, arguments_); \
        __auto_type result_ = (function)(__VA_ARGS__);                               \
        hd_trace_end_(&describe(result_), arguments_);                               \
        result_;                                                                     \
    }))

#define HD_RESULT_OF_CALL(result)                                                 \
    (hd_argument) {                                                               \
        .place = &(result), .type = {                                             \
            _Generic((result), void *: HD_SHOW_POINTER, default: HD_SHOW_STATUS), \
            sizeof(result)                                                        \
        }                                                                         \
    }
