// CUDA's driver calls.
#include "trace/cupti/cupti.h"
#include "trace/cupti/fields.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <pthread.h>
#include <string.h>

enum { MOST_CALLS = 2048, MOST_ARGUMENTS = 24, REMEMBERED_CALLS = 1 << 16 };

// These cost next to nothing, and a program makes several for each launch.
#define QUERIES "@(*Get*|*Query*|*IsCapturing*|cuCtx@(Push|Pop|Set)Current*|cuOccupancy*|cuEventElapsedTime*)"
#define QUEUES_WORK "cu@(Launch|GraphLaunch|Memcpy|Memset)*"

static bool queues_work[MOST_CALLS], launches_kernel[MOST_CALLS];
static int (*get_error_name)(int result, const char **name);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static queuing_call recent[REMEMBERED_CALLS];

// cuInit has begun before we are loaded.
static _Thread_local unsigned open_calls;

queuing_call find_queuing_call(uint32_t correlation) {
    pthread_mutex_lock(&lock);
    queuing_call found = recent[correlation % REMEMBERED_CALLS];
    pthread_mutex_unlock(&lock);
    return found.correlation == correlation ? found : (queuing_call){0};
}

static void remember(uint32_t correlation, const hd_trace_event *call) {
    queuing_call known = {correlation, .thread = call->thread, .time_ns = call->time_ns};
    const hd_trace_event *work = hd_trace_work_in_hand_();
    if (work) {
        known.is_heddles = true;
        known.queue = work->queue;
        memcpy(known.range, work->range, sizeof known.range);
        memcpy(known.group, work->group, sizeof known.group);
    }
    pthread_mutex_lock(&lock);
    recent[correlation % REMEMBERED_CALLS] = known;
    pthread_mutex_unlock(&lock);
}

// NULL if they are not wanted, or not known.
static const hd_argument *list_arguments(uint32_t id, const char *parameters, hd_argument list[MOST_ARGUMENTS + 1]) {
    if (!hd_trace_wants_details_() || id >= cuda_field_lists || !cuda_fields[id]) return NULL;
    hd_argument *next = list;
    for (const cuda_field *each = cuda_fields[id]; parameters && each->name && next < list + MOST_ARGUMENTS; each++)
        *next++ = (hd_argument){each->name, parameters + each->offset, each->type, each->output};
    next->name = NULL;
    return list;
}

static void enter(uint32_t id, const hd_cupti_call *call, const hd_argument *arguments) {
    open_calls++;
    hd_trace_event event = {HD_TRACE_DRIVER_CALL, .name = call->name,
                            .kernel = launches_kernel[id] ? call->symbol : NULL};
    hd_trace_begin_(&event, arguments);
    if (queues_work[id]) remember(call->correlation, &event);
}

static void leave(const hd_cupti_call *call, const hd_argument *arguments) {
    open_calls--;
    int code = call->result ? *call->result : 0;
    hd_argument result = {code ? NULL : "CUDA_SUCCESS", &code, .type = {HD_SHOW_CODE, sizeof code}};
    if (code && get_error_name) {
        hd_trace_mute_();
        get_error_name(code, &result.name);
        hd_trace_unmute_();
    }
    hd_trace_end_(&result, arguments);
}

static void on_call(void *user, uint32_t domain, uint32_t id, const void *data) {
    (void)user;
    if (domain != HD_CUPTI_CB_DOMAIN_DRIVER_API || id >= MOST_CALLS || hd_trace_is_muted_()) return;
    const hd_cupti_call *call = data;
    hd_argument list[MOST_ARGUMENTS + 1];
    const hd_argument *arguments = list_arguments(id, call->parameters, list);
    if (call->site == HD_CUPTI_API_ENTER)
        enter(id, call, arguments);
    else if (open_calls)
        leave(call, arguments);
}

static bool matches(const char *pattern, const char *name) { return fnmatch(pattern, name, FNM_EXTMATCH) == 0; }

int watch_calls(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), *subscriber;
    if (driver) get_error_name = dlsym(driver, "cuGetErrorName");
    int result = cupti.cuptiSubscribe(&subscriber, on_call, NULL);
    for (uint32_t id = 1; id < MOST_CALLS && result == HD_CUPTI_SUCCESS; id++) {
        const char *name = NULL;
        if (cupti.cuptiGetCallbackName(HD_CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != HD_CUPTI_SUCCESS || !name) continue;
        queues_work[id] = matches(QUEUES_WORK, name);
        launches_kernel[id] = matches("cuLaunch?(Cooperative)Kernel?(Ex)?(_ptsz)", name);
        if (hd_trace_wants_details_() || !matches(QUERIES, name))
            cupti.cuptiEnableCallback(true, subscriber, HD_CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    return result;
}
