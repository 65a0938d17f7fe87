// The random numbers are cuRAND's Philox. Its uniform double has 32 random bits, where Heddle's has 52, and its normal
// float takes the hardware's approximate sine and cosine.
#include "../peers/cuda_stream.h"

#include <curand_kernel.h>

enum { BLOCK = 256 }; // divides every size, so the kernels need not test their index

#define KERNEL __global__ static
#define ITEM (blockIdx.x * BLOCK + threadIdx.x)
#define LAUNCH(kernel, ...) kernel<<<on->items / BLOCK, BLOCK, 0, stream>>>(__VA_ARGS__)
#define GENERATOR(name, seed, stream) \
    curandStatePhilox4_32_10_t name;  \
    curand_init(seed, stream, 0, &name)
#define DRAW(distribution, generator) DRAW_##distribution(generator)
#define DRAW_uniformf curand_uniform
#define DRAW_uniform curand_uniform_double
#define DRAW_normalf curand_normal
#define DRAW_normal curand_normal_double
#include "kernels.h"
