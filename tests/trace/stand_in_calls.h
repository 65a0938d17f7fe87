#pragma once

// X(name, CUPTI's number): the driver calls that the stand-in for CUPTI sees.
#define WATCHED_CALLS(X)        \
    X(cuInit, 1)                \
    X(cuModuleGetFunction, 23)  \
    X(cuStreamSynchronize, 126) \
    X(cuMemAlloc_v2, 243)       \
    X(cuMemFree_v2, 245)        \
    X(cuMemcpyAsync, 306)       \
    X(cuLaunchKernel, 307)      \
    X(cuCtxPushCurrent_v2, 323) \
    X(cuGraphLaunch, 514)
