// Loads and unloads two plugins a hundred times, with their work still queued: plugin_host TIMES_2.so TIMES_3.so
#include <dlfcn.h>
#include <heddle.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 100000, WARM_ROUNDS = 20, ROUNDS = 120, NOISE_BYTES = 16 << 10 };

int main(int argc, char **argv) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    int *values = hd_alloc(queue, HD_HOST, COUNT * sizeof *values);
    size_t warm_bytes = 0;
    for (int round = 0; round < ROUNDS && argc == 3; round++) {
        if (round == WARM_ROUNDS) warm_bytes = mallinfo2().uordblks;
        const char *path = argv[1 + round % 2];
        void *plugin = dlopen(path, RTLD_NOW);
        if (!plugin) return fprintf(stderr, "%s\n", dlerror()), 1;
        hd_status (*run)(hd_queue *, int *, size_t, int) = dlsym(plugin, "plugin_run");
        hd_check(run(queue, values, COUNT, round));
        dlclose(plugin);
        if (dlopen(path, RTLD_NOW | RTLD_NOLOAD)) return fputs("the plugin stayed loaded\n", stderr), 1;
        hd_check(hd_wait(queue));
        if (values[COUNT - 1] != (2 + round % 2) * round) return fprintf(stderr, "round %d is wrong\n", round), 1;
    }
    // OpenCL's drivers keep bytes of their own for each program. There the test layer counts the objects instead.
    size_t bytes = strcmp(hd_queue_device(queue)->backend, "opencl") == 0 ? 0 : mallinfo2().uordblks;
    if (bytes > warm_bytes + NOISE_BYTES) return fprintf(stderr, "%zu bytes leaked\n", bytes - warm_bytes), 1;
    hd_free(queue, values);
    hd_queue_destroy(queue);
    puts("ok");
}
