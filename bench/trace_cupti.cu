// The least that CUPTI adds to a launch: it times each kernel, and the records are thrown away unread.
// Prints the nanoseconds of a launch without it and with it.
#include "clock.h"

#include <cupti.h>
#include <stdio.h>

enum { TURNS = 200000, BUFFER_BYTES = 1 << 20 };

__global__ void touch(long *count) { count[threadIdx.x]++; }

static void give_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records) {
    *buffer = (uint8_t *)malloc(*bytes = BUFFER_BYTES);
    *most_records = 0;
}

static void drop_buffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t) { free(buffer); }

static void time_launches(const char *work, cudaStream_t stream, long *count) {
    touch<<<1, 1, 0, stream>>>(count);
    cudaDeviceSynchronize();
    double start = now();
    for (int i = 0; i < TURNS; i++) touch<<<1, 1, 0, stream>>>(count);
    if (cudaDeviceSynchronize() != cudaSuccess) abort();
    printf("%s\t%.1f\tns\n", work, (now() - start) / TURNS * 1e9);
}

int main() {
    long *count;
    cudaStream_t stream;
    if (cudaMalloc(&count, sizeof *count) != cudaSuccess || cudaStreamCreate(&stream) != cudaSuccess) abort();
    time_launches("plain_cuda", stream, count);
    if (cuptiActivityRegisterCallbacks(give_buffer, drop_buffer) != CUPTI_SUCCESS ||
        cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) != CUPTI_SUCCESS)
        abort();
    time_launches("cupti_alone", stream, count);
}
