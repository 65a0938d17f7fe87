// What the GPUs did. CUPTI gathers records in buffers, and gives those back later.
#include "runtime/arithmetic.h"
#include "trace/cupti/cupti.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 20, FLUSH_MICROSECONDS = 100000, MOST_GPUS = 64, LONGEST_NAME = 1024 };

static int64_t clock_offset_ns;
static _Atomic int64_t live_bytes[MOST_GPUS][HD_PLAIN];

static pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;
static pid_t owner;

typedef struct {
    char text[16];
} device_id;

static device_id id_of(uint32_t device) {
    device_id id;
    snprintf(id.text, sizeof id.text, "cuda:%u", device);
    return id;
}

static hd_space space_of(uint32_t memory_kind) {
    switch (memory_kind) {
    case HD_CUPTI_ACTIVITY_MEMORY_KIND_UNKNOWN:
    case HD_CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE: return HD_PLAIN;
    case HD_CUPTI_ACTIVITY_MEMORY_KIND_PINNED: return HD_HOST;
    case HD_CUPTI_ACTIVITY_MEMORY_KIND_MANAGED:
    case HD_CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC: return HD_SHARED;
    default: return HD_DEVICE;
    }
}

// False if the record has no times.
static bool tell_work(hd_trace_event work, const queuing_call *call, uint32_t device, uint64_t start, uint64_t end) {
    if (!start || end < start) return false;
    device_id id = id_of(device);
    work.device = id.text;
    work.thread = call->thread;
    work.queued_ns = call->time_ns;
    work.queue = call->queue;
    if (work.queue) work.stream = 0;
    work.time_ns = (int64_t)start + clock_offset_ns;
    work.end_ns = (int64_t)end + clock_offset_ns;
    hd_trace_tell_(&work);
    return true;
}

// Undoes the compiler's entry_name: "a$c3$a9_wide" gives "aé".
static const char *name_of_entry(const char *symbol, char name[LONGEST_NAME]) {
    const char *end = strrchr(symbol, '_');
    if (!end || end - symbol >= LONGEST_NAME) return symbol;
    char *to = name;
    for (const char *at = symbol; at < end; at++) {
        bool is_escape = *at == '$' && end - at > 2;
        *to++ = (char)(is_escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
        if (is_escape) at += 2;
    }
    *to = '\0';
    return name;
}

static bool tell_kernel(const hd_cupti_kernel *kernel) {
    queuing_call call = find_queuing_call(kernel->correlation);
    hd_trace_event work = {HD_TRACE_KERNEL, .name = kernel->name ?: "", .stream = kernel->stream};
    char name[LONGEST_NAME];
    if (call.is_heddles && kernel->name) work.name = name_of_entry(kernel->name, name);
    bool has_range = call.range[1]; // a graph's kernels have none
    for (int d = 0; d < 3; d++) {
        work.range[d] = has_range ? call.range[d] : (uint64_t)kernel->groups[d] * (uint64_t)kernel->group[d];
        work.group[d] = has_range ? call.group[d] : (uint64_t)kernel->group[d];
    }
    return tell_work(work, &call, kernel->device, kernel->start, kernel->end);
}

static bool tell_transfer(const hd_cupti_transfer *transfer, uint32_t correlation) {
    queuing_call call = find_queuing_call(correlation);
    hd_trace_event work = {HD_TRACE_FILL, .stream = transfer->stream, .bytes = transfer->bytes};
    if (transfer->kind != HD_CUPTI_ACTIVITY_KIND_MEMSET) {
        work.kind = HD_TRACE_COPY;
        work.space = space_of(transfer->to_kind);
        work.from_space = space_of(transfer->from_kind);
    }
    return tell_work(work, &call, transfer->device, transfer->start, transfer->end);
}

static void tell_allocation(const hd_cupti_allocation *record) {
    hd_space space = space_of(record->memory_kind);
    if (space == HD_PLAIN || record->device >= MOST_GPUS) return;
    bool is_new = record->operation == HD_CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION;
    int64_t live = live_bytes[record->device][space] += (int64_t)(is_new ? record->bytes : -record->bytes);
    device_id id = id_of(record->device);
    hd_trace_tell_(&(hd_trace_event){is_new ? HD_TRACE_DRIVER_ALLOCATE : HD_TRACE_DRIVER_FREE,
                                     .time_ns = (int64_t)record->time + clock_offset_ns, .device = id.text,
                                     .address = record->address, .bytes = record->bytes,
                                     .live_bytes = live > 0 ? (uint64_t)live : 0, .space = space});
}

static bool tell_record(const void *record) {
    switch (*(const uint32_t *)record) {
    case HD_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return tell_kernel(record);
    case HD_CUPTI_ACTIVITY_KIND_MEMCPY:
    case HD_CUPTI_ACTIVITY_KIND_MEMSET: return tell_transfer(record, ((const hd_cupti_transfer *)record)->correlation);
    case HD_CUPTI_ACTIVITY_KIND_MEMCPY2:
        return tell_transfer(record, ((const hd_cupti_peer_copy *)record)->correlation);
    case HD_CUPTI_ACTIVITY_KIND_MEMORY2: tell_allocation(record); return true;
    default: return true;
    }
}

// Without a buffer, CUPTI counts its records as dropped.
static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void count_dropped(void *context, uint32_t stream) {
    size_t dropped = 0;
    cupti.cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    hd_trace_lose_(dropped, "CUPTI dropped these records");
}

static void read_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used_bytes) {
    (void)bytes;
    uint64_t untimed = 0;
    for (const void *record = NULL;
         used_bytes && cupti.cuptiActivityGetNextRecord(buffer, used_bytes, &record) == HD_CUPTI_SUCCESS;)
        untimed += !tell_record(record);
    free(buffer);
    hd_trace_lose_(untimed, "CUPTI has no times for this work, which may not have finished; wait for it before exit");
    count_dropped(context, stream);
}

// So that a crash loses little: by itself CUPTI gives back only full buffers.
static void *flush_often(void *unused) {
    hd_trace_mute_();
    for (bool goes_on = true; goes_on;) {
        usleep(FLUSH_MICROSECONDS);
        pthread_mutex_lock(&flushing);
        goes_on = !has_ended;
        if (goes_on) cupti.cuptiActivityFlushAll(0);
        pthread_mutex_unlock(&flushing);
    }
    return unused;
}

static void flush_at_exit(void) {
    if (getpid() != owner) return;
    pthread_mutex_lock(&flushing);
    has_ended = true;
    pthread_mutex_unlock(&flushing);
    hd_trace_mute_();
    cupti.cuptiActivityFlushAll(HD_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    count_dropped(NULL, 0);
    hd_trace_unmute_();
}

// The program's signals are not for this thread.
static void start_flushing(void) {
    sigset_t all, programs;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &programs);
    pthread_t thread;
    if (pthread_create(&thread, NULL, flush_often, NULL) == 0) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &programs, NULL);
}

// By the reading that took the least time.
static int compare_clocks(void) {
    int64_t shortest = INT64_MAX;
    for (int turn = 0; turn < 16; turn++) {
        uint64_t theirs = 0;
        int64_t before = hd_now_ns();
        int result = cupti.cuptiGetTimestamp(&theirs);
        int64_t taken = hd_now_ns() - before;
        if (result != HD_CUPTI_SUCCESS) return result;
        if (taken < shortest) shortest = taken, clock_offset_ns = before + taken / 2 - (int64_t)theirs;
    }
    return HD_CUPTI_SUCCESS;
}

int watch_activity(void) {
    int result = compare_clocks() ?: cupti.cuptiActivityRegisterCallbacks(give_buffer, read_buffer);
    if (result == HD_CUPTI_SUCCESS) result = cupti.cuptiActivityEnable(HD_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    if (result != HD_CUPTI_SUCCESS) return result;
    cupti.cuptiActivityEnable(HD_CUPTI_ACTIVITY_KIND_MEMCPY);
    cupti.cuptiActivityEnable(HD_CUPTI_ACTIVITY_KIND_MEMCPY2);
    cupti.cuptiActivityEnable(HD_CUPTI_ACTIVITY_KIND_MEMSET);
    cupti.cuptiActivityEnable(HD_CUPTI_ACTIVITY_KIND_MEMORY2); // from CUDA 11.2
    owner = getpid();
    atexit(flush_at_exit);
    start_flushing();
    return HD_CUPTI_SUCCESS;
}
