// Kernels for sanitizers to catch: faults NAME EXCESS. With an excess of 0, each is correct. Scripts find a faulty line
// by its comment.
#include <heddle.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP = 32, COUNT = 8 * GROUP };

static const int table[4] = {1, 2, 3, 4};

HD_KERNEL void heap(int *out, int excess) {
    size_t i = hd_global_id(0);
    out[i + excess] = 1; // fault: heap
}

HD_KERNEL void constant(int *out, int excess) {
    const int *entries = table;
    out[hd_global_id(0)] = entries[hd_global_id(0) % 4 + excess]; // fault: constant
}

HD_KERNEL void private_array(int *out, int excess) {
    int own[8], *elements = own;
    for (int k = 0; k < 8; k++) own[k] = out[hd_global_id(0)] + k;
    out[hd_global_id(0)] = elements[hd_global_id(0) % 8 + excess]; // fault: private_array
}

HD_KERNEL void group_heap(int *out, int excess) {
    hd_barrier();
    out[hd_global_id(0) + excess] = 1; // fault: group_heap
}

HD_KERNEL void group_private_array(int *out, int excess) {
    int own[8], *elements = own;
    for (int k = 0; k < 8; k++) own[k] = out[hd_global_id(0)] + k;
    hd_barrier();
    out[hd_global_id(0)] = elements[hd_local_id(0) % 8 + excess]; // fault: group_private_array
}

HD_KERNEL void local_array(int *out, int excess) {
    HD_LOCAL int tile[GROUP];
    int *elements = tile;
    elements[hd_local_id(0) + excess] = 1; // fault: local_array
    hd_barrier();
    out[hd_global_id(0)] = tile[GROUP - 1 - hd_local_id(0)];
}

HD_KERNEL void launch_memory(int *out, int excess) {
    int *tile = hd_local_memory();
    tile[hd_local_id(0) + excess] = 1; // fault: launch_memory
    hd_barrier();
    out[hd_global_id(0)] = tile[GROUP - 1 - hd_local_id(0)];
}

HD_KERNEL void overflow(int *out, int excess) {
    out[hd_global_id(0)] = INT_MAX + excess; // fault: overflow
}

HD_KERNEL void inner_index(int *out, int excess) {
    HD_LOCAL int tile[2][GROUP];
    tile[0][hd_local_id(0)] = tile[1][hd_local_id(0)] = 1;
    hd_barrier();
    out[hd_global_id(0)] = tile[0][hd_local_id(0) + excess]; // fault: inner_index
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define KERNEL(name, in_groups) {#name, name, in_groups}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*kernel)(int *, int);
        bool in_groups;
    } kernels[] = {KERNEL(heap, false),         KERNEL(constant, false),           KERNEL(private_array, false),
                   KERNEL(group_heap, true),    KERNEL(group_private_array, true), KERNEL(local_array, true),
                   KERNEL(launch_memory, true), KERNEL(overflow, false),           KERNEL(inner_index, true)};
    if (argc < 3) return 3;
    const char *name = argv[1];
    int excess = (int)strtol(argv[2], NULL, 10);
    size_t count = argc > 3 ? strtoul(argv[3], NULL, 10) : COUNT;
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    int *out = hd_alloc(queue, HD_SHARED, count * sizeof *out), *later = NULL;
    memset(out, 0, count * sizeof *out);
    if (strcmp(name, "freed") == 0) {
        if (excess) hd_free(queue, out);
        later = hd_alloc(queue, HD_SHARED, count * sizeof *out);
        name = "heap", excess = 0;
    }
    size_t k = 0;
    while (strcmp(kernels[k].name, name) != 0)
        if (++k == sizeof kernels / sizeof *kernels) return 3;
    hd_shape groups = hd_with_local(hd_groups(hd_range(count), hd_range(GROUP)), GROUP * sizeof *out);
    hd_launch(queue, kernels[k].in_groups ? groups : hd_range(count), kernels[k].kernel, out, excess);
    hd_check(hd_wait(queue));
    hd_free(queue, out), hd_free(queue, later);
    hd_queue_destroy(queue);
    return 0;
}
