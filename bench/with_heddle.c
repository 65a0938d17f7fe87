#include "clock.h"
#include "works.h"

#include <heddle.h>

#define INDEX_1 hd_global_id(0)
#define INDEX_2 (hd_global_id(1) * w + hd_global_id(0))

#define DEFINE(name, type, arrays, dimensions, statement) \
    HD_KERNEL static void name(KERNEL_PARAMETERS(type)) { \
        (void)b, (void)s, (void)w;                        \
        size_t i = INDEX_##dimensions;                    \
        statement;                                        \
    }
KERNELS(DEFINE)

static hd_queue *queue;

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

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) hd_launch(queue, hd_range(on->width, on->height), name, KERNEL_ARGUMENTS(type, on));

void peer_launch(kernel_id kernel, const operands *on) { KERNELS(LAUNCH) }

double peer_time(kernel_id kernel, const operands *on) {
    if (!hd_queue_device(queue)->is_gpu) {
        double begun = now();
        peer_launch(kernel, on);
        peer_wait();
        return now() - begun;
    }
    hd_event *start, *end;
    double seconds;
    hd_check(hd_event_record(queue, &start));
    peer_launch(kernel, on);
    hd_check(hd_event_record(queue, &end));
    hd_check(hd_event_elapsed(start, end, &seconds));
    hd_event_destroy(start);
    hd_event_destroy(end);
    return seconds;
}
