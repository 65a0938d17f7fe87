// One item per thread. With -DBY_HAND, the two narrow copies move 16 bytes per thread instead.
#include "peers/cuda_stream.h"
#include "works.h"

enum { THREADS = 256 };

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

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) name<<<grid, THREADS, 0, stream>>>(KERNEL_ARGUMENTS(type, on));

void peer_launch(kernel_id kernel, const operands *on) {
#ifdef BY_HAND
    if (launch_by_hand(kernel, on)) return;
#endif
    dim3 grid(groups_for(on->width), (unsigned)on->height);
    KERNELS(LAUNCH)
}

static cudaGraphExec_t graph;

// A failure leaves the results wrong, which the harness sees.
void peer_record(kernel_id kernel, const operands *on, int launches) {
    cudaGraph_t nodes;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    while (launches--) peer_launch(kernel, on);
    cudaStreamEndCapture(stream, &nodes);
    cudaGraphInstantiateWithFlags(&graph, nodes, 0);
}

void peer_replay(void) { cudaGraphLaunch(graph, stream); }
