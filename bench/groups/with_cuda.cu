// The collectives are CUB's. Its sum, unlike Heddle's, reaches only the first thread, and it knows the group's size.
#include "../peers/cuda_stream.h"
#include "sizes.h"
#include "works.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <string.h>

__device__ static float block_sum(float value) {
    using collective = cub::BlockReduce<float, ITEMS>;
    __shared__ collective::TempStorage storage;
    return collective(storage).Sum(value);
}

__device__ static unsigned block_exclusive_sum(unsigned value) {
    using collective = cub::BlockScan<unsigned, ITEMS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ collective::TempStorage storage;
    collective(storage).ExclusiveSum(value, value);
    return value;
}

#define ALONG_0 x
#define ALONG_1 y
#define KERNEL __global__ static
#define GLOBAL
#define LOCAL __shared__
#define LOCAL_ID(d) threadIdx.ALONG_##d
#define LOCAL_SIZE(d) blockDim.ALONG_##d
#define GROUP_ID(d) blockIdx.ALONG_##d
#define GLOBAL_ID(d) (GROUP_ID(d) * LOCAL_SIZE(d) + LOCAL_ID(d))
#define GLOBAL_SIZE(d) (gridDim.ALONG_##d * LOCAL_SIZE(d))
#define BARRIER __syncthreads
#define ATOMIC_ADD atomicAdd
#define SQRT sqrtf
#define GROUP_SUM block_sum
#define GROUP_EXCLUSIVE_SUM block_exclusive_sum
#include "kernels.h"

#define LAUNCH(name, ...) \
    if (strcmp(on->kernel, #name) == 0) name<<<groups, group, 0, stream>>>(__VA_ARGS__);

bool peer_launch(const job *on) {
    dim3 groups(on->groups[0], on->groups[1]), group(on->group[0], on->group[1]);
    GROUP_KERNELS(LAUNCH)
    return true;
}
