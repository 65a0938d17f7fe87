#include "peers/heddle_queue.h"
#include "works.h"

#define INDEX_1 hd_global_id(0)
#define INDEX_2 (hd_global_id(1) * w + hd_global_id(0))

#define DEFINE(name, type, arrays, dimensions, statement) \
    HD_KERNEL static void name(KERNEL_PARAMETERS(type)) { \
        (void)b, (void)s, (void)w;                        \
        size_t i = INDEX_##dimensions;                    \
        statement;                                        \
    }
KERNELS(DEFINE)

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) hd_launch(queue, hd_range(on->width, on->height), name, KERNEL_ARGUMENTS(type, on));

void peer_launch(kernel_id kernel, const operands *on) { KERNELS(LAUNCH) }

static hd_graph *graph;

void peer_record(kernel_id kernel, const operands *on, int launches) {
    hd_record_begin(queue);
    while (launches--) peer_launch(kernel, on);
    hd_check(hd_record_end(queue, &graph));
}

void peer_replay(void) { hd_graph_launch(queue, graph); }
