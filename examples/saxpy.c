// The smallest whole program: y = 3x + y, on the best device.
#include <heddle.h>
#include <stdio.h>

HD_KERNEL void saxpy(float a, const float *x, float *y) {
    size_t i = hd_global_id(0);
    y[i] += a * x[i];
}

int main(void) {
    size_t n = 1000;
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    float *x = hd_alloc(q, HD_SHARED, n * sizeof *x), *y = hd_alloc(q, HD_SHARED, n * sizeof *y);
    hd_check(x && y ? HD_OK : HD_ERROR_MEMORY);
    for (size_t i = 0; i < n; i++) x[i] = 1, y[i] = 2;

    hd_launch(q, hd_range(n), saxpy, 3.0F, x, y);
    hd_check(hd_wait(q));
    printf("y[%zu] = %g on %s\n", n - 1, y[n - 1], hd_queue_device_id(q));

    hd_free(q, x), hd_free(q, y);
    hd_queue_destroy(q);
}
