// Streams and events. One list of work, in the order of submission, satisfies them all.
#include "stand_in.h"

#include <stdint.h>
#include <string.h>
#include <time.h>

typedef struct operation {
    int (*run)(void *data);
    void *data;
    STAILQ_ENTRY(operation) link;
} operation;

typedef struct {
    uint64_t operation; // after which it happens
    double milliseconds;
    int holders, gpu, queries;
    bool is_timed;
} event_state;

typedef struct {
    void *to;
    const void *from;
    size_t bytes;
} copy;

static STAILQ_HEAD(, operation) operations = STAILQ_HEAD_INITIALIZER(operations);
static uint64_t queued_count, done_count;
static int fault;

static int finish_up_to(uint64_t count) {
    for (; done_count < count; done_count++) {
        operation *next = STAILQ_FIRST(&operations);
        STAILQ_REMOVE_HEAD(&operations, link);
        int result = next->run(next->data);
        if (!fault) fault = result;
        free(next->data);
        free(next);
    }
    return fault ? refuse(fault) : 0;
}

int finish_work(void) { return finish_up_to(queued_count); }

bool has_queued_work(void) { return done_count < queued_count; }

int enqueue(int (*run)(void *data), void *data) {
    operation work = {.run = run, .data = data}, *queued = ON_HEAP(work);
    STAILQ_INSERT_TAIL(&operations, queued, link);
    queued_count++;
    return 0;
}

// NULL if the range leaves its allocation.
static void *contents_at(const void *address, size_t bytes) {
    const allocation *found = find_allocation(address);
    if (!found) return (void *)address;
    size_t offset = (size_t)((const char *)address - found->start);
    return bytes <= found->bytes - offset ? found->contents + offset : NULL;
}

static int run_copy(void *data) {
    const copy *planned = data;
    memcpy(planned->to, planned->from, planned->bytes);
    return 0;
}

int enqueue_copy(void *to, const void *from, size_t bytes, void *stream) {
    copy planned = {contents_at(to, bytes), contents_at(from, bytes), bytes};
    return planned.to && planned.from && is_here(stream) ? enqueue(run_copy, ON_HEAP(planned)) : refuse(INVALID_VALUE);
}

int twin_launch(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned group_x, unsigned group_y,
                unsigned group_z, unsigned shared_bytes, void *stream, void **parameters, void **extra) {
    ENTER_GPU();
    hd_twin_grid grid = {function, {grid_x, grid_y, grid_z}, {group_x, group_y, group_z}, shared_bytes, parameters};
    if (check_grid(&grid)) return refuse(check_grid(&grid));
    if (extra || !is_here(stream)) return refuse(INVALID_VALUE);
    LOG("launch on GPU %d: %u x %u x %u groups of %u x %u x %u\n", current_gpu(), grid_x, grid_y, grid_z, group_x,
        group_y, group_z);
    return enqueue_grid(&grid);
}

int gpu_of_stream(const void *stream) { return stream ? *(const int *)stream : current_gpu(); }

int twin_wait_for_device(void) {
    ENTER_GPU();
    return finish_work();
}

int twin_create_stream(void **stream, unsigned flags) {
    ENTER_GPU();
    if (flags > 1) return refuse(INVALID_VALUE);
    int gpu = current_gpu();
    *stream = ON_HEAP(gpu);
    return 0;
}

int twin_wait_for_stream(void *stream) {
    ENTER_GPU();
    return is_here(stream) ? finish_work() : refuse(INVALID_VALUE);
}

int twin_hold_stream(void *stream, void *event, unsigned flags) {
    ENTER_GPU();
    LOG("hold a stream\n");
    return is_here(stream) && event && !flags ? 0 : refuse(INVALID_VALUE);
}

int twin_destroy_stream(void *stream) {
    ENTER_GPU();
    free(stream);
    return 0;
}

int twin_create_event(void **event, unsigned flags) {
    ENTER_GPU();
    if (flags >= 8) return refuse(INVALID_VALUE);
    event_state made = {.holders = 1, .gpu = current_gpu(), .is_timed = !(flags & HD_TWIN_EVENT_UNTIMED)};
    *event = ON_HEAP(made);
    return 0;
}

static void let_go(event_state *held) {
    if (--held->holders == 0) free(held);
}

static int stamp(void *data) {
    event_state *stamped = *(void **)data;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    stamped->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
    let_go(stamped);
    return 0;
}

int twin_record_event(void *event, void *stream) {
    ENTER_GPU();
    event_state *recorded = event;
    if (!is_here(stream) || recorded->gpu != current_gpu()) return refuse(INVALID_HANDLE);
    recorded->operation = queued_count + 1;
    recorded->holders++;
    return enqueue(stamp, ON_HEAP(event));
}

// To ask again and again is to wait.
int twin_query_event(void *event) {
    enum { QUERIES_OF_A_WAIT = 1000 };
    ENTER_GPU();
    event_state *asked = event;
    if (asked->operation <= done_count) return 0;
    return ++asked->queries < QUERIES_OF_A_WAIT ? refuse(HD_TWIN_NOT_READY) : finish_up_to(asked->operation);
}

int twin_wait_for_event(void *event) {
    ENTER_GPU();
    return finish_up_to(((event_state *)event)->operation);
}

int twin_time_events(float *milliseconds, void *start, void *end) {
    ENTER_GPU();
    const event_state *first = start, *last = end;
    if (!first->is_timed || !last->is_timed || first->gpu != last->gpu) return refuse(INVALID_HANDLE);
    if (first->operation > done_count || last->operation > done_count) return refuse(HD_TWIN_NOT_READY);
    *milliseconds = (float)(last->milliseconds - first->milliseconds);
    return 0;
}

int twin_destroy_event(void *event) {
    ENTER_GPU();
    let_go(event);
    return 0;
}
