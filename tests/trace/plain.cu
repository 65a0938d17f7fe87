// A program of nvcc's, for hardware.sh.
#include <cstdio>

template <typename T> __global__ void scale(T *x, T factor) { x[blockIdx.x * blockDim.x + threadIdx.x] *= factor; }

int main() {
    static float host[1024] = {1};
    float *x;
    cudaMalloc(&x, sizeof host);
    cudaMemset(x, 0, sizeof host);
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    for (int i = 0; i < 3; i++) scale<<<8, 128>>>(x, 2.0F);
    cudaMemcpy(host, x, sizeof host / 2, cudaMemcpyDeviceToHost);
    cudaFree(x);
    printf("%g\n", host[0]);
    return cudaGetLastError();
}
