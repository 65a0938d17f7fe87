// The toolkit's headers, for the generated table. <cupti.h> would also need the CUDA runtime's, which pip keeps apart.
#pragma once

// Of the calls before CUDA 3.2, and hidden in <cuda.h>.
typedef unsigned CUdeviceptr_v1;
typedef struct {
    char unknown;
} CUDA_MEMCPY2D_v1, CUDA_MEMCPY3D_v1, CUDA_ARRAY_DESCRIPTOR_v1, CUDA_ARRAY3D_DESCRIPTOR_v1;

#include <cupti_driver_cbid.h>
#include <generated_cuda_meta.h>
