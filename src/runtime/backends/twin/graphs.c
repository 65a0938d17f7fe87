// Graphs are built node by node. Capturing a stream would make other threads' waits for the device fail meanwhile.
#include "runtime/arithmetic.h"
#include "runtime/backends/twin/calls.h"

#include <stdlib.h>

// CUDA's node is a copy of rows, and limits their length.
enum { MOST_NODE_BYTES = 1 << 30 };

bool hd_twin_has_graphs(const hd_device *device) {
    const hd_vendor *vendor = vendor_of(device);
    const hd_twin_driver *calls = &vendor->calls;
    return calls->create_graph && calls->instantiate_graph && calls->launch_graph && calls->destroy_executable &&
           calls->destroy_graph && vendor->has_graph_nodes();
}

hd_status hd_twin_graph_create(hd_device *device, void **graph) {
    hd_twin_graph *made = *graph = calloc(1, sizeof *made);
    return made ? CALL(device, create_graph, &made->nodes, 0) : hd_fail_no_memory();
}

static hd_status add_grid(hd_device *device, void *graph, const hd_twin_grid *grid) {
    hd_twin_graph *to = graph;
    void *node = NULL;
    TRY(STEP(device, add_launch_node(to, grid, &node)));
    to->last_node = node;
    return HD_OK;
}

hd_status hd_twin_graph_add_launch(hd_device *device, void *graph, const hd_function *function,
                                   hd_launch_block *block) {
    return hd_twin_for_each_grid(device, function, block, add_grid, graph);
}

hd_status hd_twin_graph_add_copy(hd_device *device, void *graph, void *to, const void *from, size_t bytes) {
    hd_twin_graph *of = graph;
    for (size_t done = 0; done < bytes; done += MOST_NODE_BYTES) {
        void *node = NULL;
        TRY(STEP(device, add_copy_node(gpu_of(device), of, (char *)to + done, (const char *)from + done,
                                       hd_min(bytes - done, MOST_NODE_BYTES), &node)));
        of->last_node = node;
    }
    return HD_OK;
}

hd_status hd_twin_graph_finish(hd_device *device, void *graph) {
    hd_twin_graph *of = graph;
    return CALL(device, instantiate_graph, &of->executable, of->nodes, 0);
}

hd_status hd_twin_graph_launch(hd_device *device, void *stream, void *graph) {
    return CALL(device, launch_graph, ((hd_twin_graph *)graph)->executable, stream);
}

void hd_twin_graph_destroy(hd_device *device, void *graph) {
    hd_twin_graph *of = graph;
    if (of->executable) (void)RESULT_OF(device, destroy_executable(of->executable));
    if (of->nodes) (void)RESULT_OF(device, destroy_graph(of->nodes));
    free(of);
}
