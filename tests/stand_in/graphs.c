// Graphs. A node runs right after the one that it follows, or else first, so a missing dependency shows.
#include "stand_in.h"

#include "image/abi.h"

typedef struct node {
    struct node *next;
    hd_twin_grid grid; // with no function for a copy
    hd_launch_block block;
    void *to;
    const void *from;
    size_t bytes;
} node;

typedef struct {
    node *first;
    int gpu, launches_in_flight;
    bool is_executable;
} graph_state;

static int add_node(void **out, graph_state *graph, void *const *after, size_t count, const node *value) {
    if (graph->is_executable || graph->gpu != current_gpu() || count > 1 || (count && !*after))
        return refuse(INVALID_VALUE);
    node *added = *out = ON_HEAP(*value), **link = count ? &((node *)*after)->next : &graph->first;
    added->next = *link;
    *link = added;
    return 0;
}

int add_launch_node(void **out, void *graph, void *const *after, size_t count, const hd_twin_grid *grid) {
    if (check_grid(grid)) return refuse(check_grid(grid));
    node launch = {.grid = *grid};
    memcpy(&launch.block, grid->parameters[0], parameter_bytes(grid));
    return add_node(out, graph, after, count, &launch);
}

int add_copy_node(void **out, void *graph, void *const *after, size_t count, void *to, const void *from, size_t bytes) {
    if (!find_allocation(to) || !find_allocation(from) || !bytes || bytes > INT32_MAX) return refuse(INVALID_VALUE);
    return add_node(out, graph, after, count, &(node){.to = to, .from = from, .bytes = bytes});
}

int twin_create_graph(void **graph, unsigned flags) {
    ENTER_GPU();
    if (flags) return refuse(INVALID_VALUE);
    graph_state made = {.gpu = current_gpu()};
    *graph = ON_HEAP(made);
    return 0;
}

int twin_instantiate_graph(void **executable, void *graph, unsigned long long flags) {
    ENTER_GPU();
    const graph_state *of = graph;
    if (flags || of->is_executable || of->gpu != current_gpu()) return refuse(INVALID_VALUE);
    graph_state *made = *executable = ON_HEAP(*of);
    made->is_executable = true;
    int count = 0;
    for (node **link = &made->first; *link; link = &(*link)->next, count++) *link = ON_HEAP(**link);
    LOG("instantiate a graph of %d nodes\n", count);
    return 0;
}

static int land(void *data) {
    (*(graph_state **)data)->launches_in_flight--;
    return 0;
}

int twin_launch_graph(void *executable, void *stream) {
    ENTER_GPU();
    graph_state *graph = executable;
    if (!graph->is_executable || graph->gpu != current_gpu() || !is_here(stream)) return refuse(INVALID_VALUE);
    LOG("replay a graph\n");
    for (node *each = graph->first; each; each = each->next) {
        each->grid.parameters = (void *[]){&each->block};
        int result =
            each->grid.function ? enqueue_grid(&each->grid) : enqueue_copy(each->to, each->from, each->bytes, stream);
        if (result) return result;
    }
    graph->launches_in_flight++;
    return enqueue(land, ON_HEAP(executable));
}

// CUDA would wait for a launch in flight, but not every HIP does.
static int destroy(graph_state *graph, bool is_executable) {
    if (graph->is_executable != is_executable || (graph->launches_in_flight && !getenv("STAND_IN_FAIL"))) abort();
    if (graph->launches_in_flight) finish_work();
    for (node *each = graph->first, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    free(graph);
    return 0;
}

int twin_destroy_executable(void *executable) {
    ENTER_GPU();
    LOG("destroy a graph\n");
    return destroy(executable, true);
}

int twin_destroy_graph(void *graph) {
    ENTER_GPU();
    return destroy(graph, false);
}
