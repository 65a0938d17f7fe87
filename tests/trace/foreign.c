// A CUDA program that knows nothing of Heddle, for the stand-in driver. With a word, it then waits to be killed.
#include "runtime/backends/cuda/driver.h"

#include <unistd.h>

#define DECLARE_TWIN(slot, cuda, suffix, hip, is_required, parameters) \
    int cuda HD_PARAMETERS parameters __asm__(#cuda suffix);
#define DECLARE(name, suffix, is_required, parameters) int name HD_PARAMETERS parameters __asm__(#name suffix);
HD_TWIN_FUNCTIONS(DECLARE_TWIN)
HD_CUDA_FUNCTIONS(DECLARE)

int main(int argc, char **argv) {
    (void)argv;
    static char plain[4096];
    void *context = NULL, *module = NULL, *function = NULL, *memory = NULL;
    if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxPushCurrent(context) ||
        cuModuleLoadDataEx(&module, ".target sm_50\n", 0, NULL, NULL) ||
        cuModuleGetFunction(&function, module, "_Z5scaleIfEvPT_") ||
        cuMemAlloc(&memory, (size_t)1 << 50) != HD_CU_ERROR_OUT_OF_MEMORY || cuMemAlloc(&memory, sizeof plain) ||
        cuMemcpyAsync(memory, plain, sizeof plain, NULL) ||
        cuLaunchKernel(function, 4, 2, 1, 128, 1, 1, 0, NULL, &(void *){&memory}, NULL) || cuStreamSynchronize(NULL))
        return 1;
    if (argc > 1) pause();
    return cuMemFree(memory) || cuModuleUnload(module);
}
