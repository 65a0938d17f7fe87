#include "cuda_stream.h"

#include <stdio.h>
#include <stdlib.h>

cudaStream_t stream;
static cudaEvent_t start, end;

static void check(cudaError_t result) {
    if (result == cudaSuccess) return;
    fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(result));
    exit(1);
}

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

void peer_begin_timing(void) { check(cudaEventRecord(start, stream)); }

double peer_end_timing(void) {
    check(cudaEventRecord(end, stream));
    check(cudaEventSynchronize(end));
    check(cudaGetLastError());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, end));
    return milliseconds * 1e-3;
}
