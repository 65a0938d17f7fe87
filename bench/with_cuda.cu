// One item per thread. With -DBY_HAND, the two narrow copies move 16 bytes per thread instead.
#include "works.h"

#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 256 };

static void check(cudaError_t result) {
    if (result == cudaSuccess) return;
    fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(result));
    exit(1);
}

#define INDEX_1 x
#define INDEX_2 (blockIdx.y * w + x)

#define DEFINE(name, type, arrays, dimensions, statement)         \
    __global__ static void name(KERNEL_PARAMETERS(type)) {        \
        size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x; \
        if (x >= w) return;                                       \
        size_t i = INDEX_##dimensions;                            \
        statement;                                                \
    }
KERNELS(DEFINE)

static cudaStream_t stream;
static cudaEvent_t start, end;

static unsigned groups_for(size_t threads) { return (unsigned)((threads + THREADS - 1) / THREADS); }

#ifdef BY_HAND
__global__ static void copy_vectors(const uint4 *a, uint4 *c, size_t count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) c[i] = a[i];
}

static bool launch_by_hand(kernel_id kernel, const operands *on) {
    if (kernel != KERNEL_copy_float && kernel != KERNEL_copy_byte) return false;
    size_t count = on->width * (kernel == KERNEL_copy_float ? sizeof(float) : 1) / sizeof(uint4);
    copy_vectors<<<groups_for(count), THREADS, 0, stream>>>((const uint4 *)on->a, (uint4 *)on->c, count);
    return true;
}
#endif

void peer_start(void) {
    check(cudaStreamCreate(&stream));
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
}

void peer_release(void *memory) { check(cudaFree(memory)); }
void peer_wait(void) { check(cudaStreamSynchronize(stream)); }

void *peer_allocate(size_t bytes) {
    void *memory;
    check(cudaMalloc(&memory, bytes));
    return memory;
}

void peer_copy(void *to, const void *from, size_t bytes) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    peer_wait();
}

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) name<<<grid, THREADS, 0, stream>>>(KERNEL_ARGUMENTS(type, on));

void peer_launch(kernel_id kernel, const operands *on) {
#ifdef BY_HAND
    if (launch_by_hand(kernel, on)) return;
#endif
    dim3 grid(groups_for(on->width), (unsigned)on->height);
    KERNELS(LAUNCH)
}

double peer_time(kernel_id kernel, const operands *on) {
    check(cudaEventRecord(start, stream));
    peer_launch(kernel, on);
    check(cudaEventRecord(end, stream));
    check(cudaEventSynchronize(end));
    check(cudaGetLastError());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds * 1e-3;
}
