// Loads and unloads two plugins a hundred times, with their work still queued.
// usage: plugin_host TIMES_2.so TIMES_3.so [with_graphs]
#include <dlfcn.h>
#include <heddle.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 100000, WARM_ROUNDS = 20, ROUNDS = 120, NOISE_BYTES = 16 << 10 };

typedef hd_status plugin_run(hd_queue *queue, int *values, size_t count, int seed);

static hd_graph *record_and_launch(plugin_run *run, hd_queue *queue, int *values, int seed) {
    hd_graph *graph;
    hd_record_begin(queue);
    run(queue, values, 1, -1);
    run(queue, values, COUNT, seed);
    hd_check(hd_record_end(queue, &graph));
    hd_check(hd_graph_launch(queue, graph));
    return graph;
}

static bool is_refused(hd_queue *queue, hd_graph *graph) {
    hd_graph_launch(queue, graph);
    return hd_wait(queue) == HD_ERROR_ARGUMENT && strstr(hd_last_error(), "library with kernel 'multiply_by_");
}

int main(int argc, char **argv) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    int *values = hd_alloc(queue, HD_HOST, COUNT * sizeof *values);
    size_t warm_bytes = 0;
    for (int round = 0; round < ROUNDS && argc >= 3; round++) {
        if (round == WARM_ROUNDS) warm_bytes = mallinfo2().uordblks;
        const char *path = argv[1 + round % 2];
        void *plugin = dlopen(path, RTLD_NOW);
        if (!plugin) return fprintf(stderr, "%s\n", dlerror()), 1;
        plugin_run *run = dlsym(plugin, "plugin_run");
        hd_check(run(queue, values, COUNT, round));
        hd_graph *graph = argc > 3 ? record_and_launch(run, queue, values, round) : NULL;
        dlclose(plugin);
        if (dlopen(path, RTLD_NOW | RTLD_NOLOAD)) return fputs("the plugin stayed loaded\n", stderr), 1;
        hd_check(hd_wait(queue));
        if (values[COUNT - 1] != (2 + round % 2) * round) return fprintf(stderr, "round %d is wrong\n", round), 1;
        if (graph && !is_refused(queue, graph)) return fputs("a graph ran without its plugin\n", stderr), 1;
        hd_graph_destroy(graph);
    }
    // OpenCL's drivers keep bytes of their own for each program. There the test layer counts the objects instead.
    size_t bytes = strcmp(hd_queue_device(queue)->backend, "opencl") == 0 ? 0 : mallinfo2().uordblks;
    if (bytes > warm_bytes + NOISE_BYTES) return fprintf(stderr, "%zu bytes leaked\n", bytes - warm_bytes), 1;
    hd_free(queue, values);
    hd_queue_destroy(queue);
    puts("ok");
}
