// Declares a kernel and launches it, so any C or C++ compiler can build this.
#include <heddle.h>
#include <stdio.h>

HD_KERNEL void scale(float *, float);

int main(void) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, "cpu"));
    float *values = (float *)hd_alloc(queue, HD_SHARED, 1000 * sizeof *values);
    for (int i = 0; i < 1000; i++) values[i] = 7;
    hd_launch(queue, hd_range(1000), scale, values, 6);
    hd_check(hd_wait(queue));
    printf("%g\n", hd_can_launch(queue, scale) ? (double)values[999] : 0);
    hd_free(queue, values);
    hd_queue_destroy(queue);
}
