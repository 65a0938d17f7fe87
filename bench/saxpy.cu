// The twin of examples/saxpy.c, for the compile-time comparison.
#include <stdio.h>

__global__ void saxpy(size_t n, float a, const float *x, float *y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

int main() {
    size_t n = 1000;
    float *x, *y;
    if (cudaMallocManaged(&x, n * sizeof *x) || cudaMallocManaged(&y, n * sizeof *y)) return 1;
    for (size_t i = 0; i < n; i++) x[i] = 1, y[i] = 2;
    saxpy<<<4, 256>>>(n, 3.0F, x, y);
    if (cudaDeviceSynchronize()) return 1;
    printf("y[%zu] = %g\n", n - 1, y[n - 1]);
    cudaFree(x), cudaFree(y);
}
