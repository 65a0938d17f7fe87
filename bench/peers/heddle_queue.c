#include "heddle_queue.h"

#include "../clock.h"

hd_queue *queue;
static hd_event *start;
static double begun;

void peer_start(void) { hd_check(hd_queue_create(&queue, NULL)); }
void peer_release(void *memory) { hd_free(queue, memory); }
void peer_wait(void) { hd_check(hd_wait(queue)); }

void *peer_allocate(size_t bytes) {
    void *memory = hd_alloc(queue, HD_DEVICE, bytes);
    hd_check(memory ? HD_OK : HD_ERROR_MEMORY);
    return memory;
}

void peer_copy(void *to, const void *from, size_t bytes) {
    hd_copy(queue, to, from, bytes);
    peer_wait();
}

void peer_begin_timing(void) {
    if (hd_queue_device(queue)->is_gpu)
        hd_check(hd_event_record(queue, &start));
    else
        begun = now();
}

double peer_end_timing(void) {
    if (!start) {
        peer_wait();
        return now() - begun;
    }
    hd_event *end;
    double seconds;
    hd_check(hd_event_record(queue, &end));
    hd_check(hd_event_elapsed(start, end, &seconds));
    hd_event_destroy(start);
    hd_event_destroy(end);
    return seconds;
}
