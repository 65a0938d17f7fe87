// For compiler/debugging.sh, which finds lines by their comments.
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int offset;
    double unused[5];
} settings;

static size_t host_count;

static int twice(int value) {
    int doubled = value * 2; // in helper
    return doubled;
}

static int position(void) {
    int index = (int)hd_global_id(0);
    return index; // in indexed helper
}

HD_KERNEL void scale(int factor, settings given, int *out) {
    int base = position() + given.offset; // first of scale
    int total = twice(base);
    for (int k = 0; k < 2; k++) total += k + 1;
    out[hd_global_id(0)] = total * factor; // last of scale
}

static int from_mirror(int value, int me) {
    HD_LOCAL int mirror[4];
    mirror[me] = value;
    hd_barrier();
    return mirror[3 - me]; // after the helper's barrier
}

HD_KERNEL void reverse(int offset, int *out) {
    HD_LOCAL int tile[4];
    int me = (int)hd_local_id(0); // first of reverse
    int mine[2] = {me + offset, 7}, *second = &mine[1];
    tile[me] = mine[0];
    hd_barrier();
    int other = tile[3 - me];                                          // after the barrier
    out[hd_global_id(0)] = other + *second + from_mirror(10 * me, me); // last of reverse
}

int main(int argc, char **argv) {
    host_count = argc > 1 ? strtoul(argv[1], NULL, 10) : 8;
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, "cpu"));
    int *out = hd_alloc(queue, HD_SHARED, (host_count + 8) * sizeof *out);
    hd_launch(queue, hd_range(host_count), scale, 3, ((settings){.offset = 5}), out);
    hd_check(hd_wait(queue));
    printf("scaled %d\n", out[0]);
    hd_launch(queue, hd_groups(hd_range(8), hd_range(4)), reverse, 100, out);
    hd_check(hd_wait(queue));
    printf("reversed %d\n", out[4]);
    hd_queue_destroy(queue);
    return 0;
}
