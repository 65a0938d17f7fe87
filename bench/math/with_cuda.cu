#include "../peers/cuda_stream.h"

enum { BLOCK = 256 }; // divides every size, so the kernels need not test their index

#define KERNEL __global__ static
#define ITEM (blockIdx.x * BLOCK + threadIdx.x)
#define LAUNCH(kernel, ...) kernel<<<on->items / BLOCK, BLOCK, 0, stream>>>(__VA_ARGS__)
#include "kernels.h"
