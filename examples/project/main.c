#include "kernels.h"

#include <stdio.h>

int main(void) {
    double values[] = {1, 2, 3};
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    double *on_device = hd_alloc(q, HD_DEVICE, sizeof values);
    hd_copy(q, on_device, values, sizeof values);
    hd_launch(q, hd_range(3), square, on_device);
    hd_copy(q, values, on_device, sizeof values);
    hd_free(q, on_device);
    hd_check(hd_wait(q));
    printf("C: %g %g %g\n", values[0], values[1], values[2]);
    hd_queue_destroy(q);
}
