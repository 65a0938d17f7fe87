// Where a CUDA toolkit is installed, this compiles only if our declarations of the driver agree with its header.
#include "runtime/backends/cuda/driver.h"

#include <cuda.h>
#include <stdio.h>
#include <string.h>

#define SAME_CONSTANT(name, value) _Static_assert(CU_##name == (value), #name);
#define SAME_RESULT(name, value) _Static_assert(CUDA_##name == (value), #name);
HD_CUDA_CONSTANTS(SAME_CONSTANT)
HD_CUDA_RESULTS(SAME_RESULT)
#define SAME_TWIN_CONSTANT(name, value, cuda, hip) _Static_assert((cuda) == (value), #name);
HD_TWIN_CONSTANTS(SAME_TWIN_CONSTANT)

#define SAME_PLACE(ours, our_field, theirs, their_field)                                                         \
    _Static_assert(sizeof(ours) == sizeof(theirs) && offsetof(ours, our_field) == offsetof(theirs, their_field), \
                   #our_field);
#define IN_LAUNCH(ours, theirs) SAME_PLACE(hd_cuda_launch_node, ours, CUDA_KERNEL_NODE_PARAMS_v1, theirs)
#define IN_COPY(ours, theirs) SAME_PLACE(hd_cuda_copy_node, ours, CUDA_MEMCPY3D, theirs)
IN_LAUNCH(grid.function, func)
IN_LAUNCH(grid.groups, gridDimX)
IN_LAUNCH(grid.group, blockDimX)
IN_LAUNCH(grid.local_bytes, sharedMemBytes)
IN_LAUNCH(grid.parameters, kernelParams)
IN_LAUNCH(extra, extra)
IN_COPY(from.memory_type, srcMemoryType)
IN_COPY(from.address, srcDevice)
IN_COPY(to.memory_type, dstMemoryType)
IN_COPY(to.address, dstDevice)
IN_COPY(row_bytes, WidthInBytes)
IN_COPY(rows, Height)
IN_COPY(layers, Depth)

#define SPELLING(name) #name

// The header maps each name to its current symbol. The first cuEventElapsedTime is kept for drivers before 12.8,
// and the first cuGraphAddKernelNode for those before 12.0.
static int differs(const char *ours, const char *theirs) {
    if (strcmp(ours, theirs) == 0 || strcmp(ours, "cuEventElapsedTime") == 0 ||
        strcmp(ours, "cuGraphAddKernelNode") == 0)
        return 0;
    fprintf(stderr, "we load %s where cuda.h has %s\n", ours, theirs);
    return 1;
}

int main(void) {
    int failures = 0;
#define SAME_SYMBOL(name, suffix, is_required, parameters) failures += differs(#name suffix, SPELLING(name));
#define SAME_TWIN_SYMBOL(slot, name, suffix, hip, is_required, parameters) \
    failures += differs(#name suffix, SPELLING(name));
    HD_CUDA_FUNCTIONS(SAME_SYMBOL)
    HD_TWIN_FUNCTIONS(SAME_TWIN_SYMBOL)
    return failures != 0;
}
