// What the manual steps through with gdb.
#include <heddle.h>

enum { GROUP = 4, COUNT = 8 };

HD_KERNEL void reverse(int *values) {
    HD_LOCAL int tile[GROUP];
    tile[hd_local_id(0)] = values[hd_global_id(0)];
    hd_barrier();

    int other = tile[GROUP - 1 - hd_local_id(0)];
    values[hd_global_id(0)] = other;
}

int main(void) {
    hd_queue *q;
    int values[COUNT] = {96, 97, 98, 99, 100, 101, 102, 103};
    hd_check(hd_queue_create(&q, "cpu"));
    hd_launch(q, hd_groups(hd_range(COUNT), hd_range(GROUP)), reverse, values);
    hd_check(hd_wait(q));
    hd_queue_destroy(q);
}
