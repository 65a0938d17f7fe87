#include "runtime/backends/cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

hd_cuda_driver hd_cuda;

#define SYMBOL(name, suffix, is_required, parameters) {#name suffix, offsetof(hd_cuda_driver, name), is_required},
static const struct {
    const char *name;
    size_t slot;
    bool is_required;
} symbols[] = {HD_CUDA_FUNCTIONS(SYMBOL)};

hd_status hd_cuda_fail_missing(const char *function) {
    return hd_fail(HD_ERROR_UNSUPPORTED, "the NVIDIA driver lacks %s; update the driver", function);
}

// The library is never closed: it starts threads of its own.
hd_status hd_cuda_open(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return hd_fail(HD_ERROR_NO_DEVICE,
                       "NVIDIA's driver is missing (%s); to use an NVIDIA GPU, install it or add its folder to "
                       "LD_LIBRARY_PATH",
                       dlerror());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address && symbols[i].is_required) return hd_cuda_fail_missing(symbols[i].name);
        memcpy((char *)&hd_cuda + symbols[i].slot, (const void *)&address, sizeof address);
    }
    TRY(hd_cuda_check(hd_cuda.cuInit(0), "cuInit"));
    return hd_cuda_check(hd_cuda.cuDriverGetVersion(&hd_cuda.version), "cuDriverGetVersion");
}

#define CONTEXT_LOST ". The process cannot use this GPU again until it restarts"

static const struct {
    int result;
    hd_status status;
    const char *cure;
} known_failures[] = {
    {HD_CU_ERROR_OUT_OF_MEMORY, HD_ERROR_MEMORY, "free some memory, or ask for less"},
    {HD_CU_ERROR_NOT_INITIALIZED, HD_ERROR_DRIVER, "this happens in a child whose parent used CUDA before fork()"},
    {HD_CU_ERROR_STUB_LIBRARY, HD_ERROR_NO_DEVICE, "take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
    {HD_CU_ERROR_DEVICE_UNAVAILABLE, HD_ERROR_DRIVER, "another process holds the GPU; select another device"},
    {HD_CU_ERROR_NO_DEVICE, HD_ERROR_NO_DEVICE, "if there is an NVIDIA GPU, check CUDA_VISIBLE_DEVICES"},
    {HD_CU_ERROR_SYSTEM_DRIVER_MISMATCH, HD_ERROR_DRIVER, "the driver was updated; restart the machine"},
    {HD_CU_ERROR_INVALID_IMAGE, HD_ERROR_NO_IMAGE, "update the driver, or build with an older ptxas"},
    {HD_CU_ERROR_NO_BINARY_FOR_GPU, HD_ERROR_NO_IMAGE, "build for this GPU's own architecture"},
    {HD_CU_ERROR_UNSUPPORTED_PTX_VERSION, HD_ERROR_NO_IMAGE, "update the driver, or build for an older architecture"},
    {HD_CU_ERROR_JIT_COMPILER_NOT_FOUND, HD_ERROR_NO_IMAGE,
     "install the driver's libnvidia-ptxjitcompiler, or build for this GPU with ptxas on the PATH"},
    {HD_CU_ERROR_JIT_COMPILATION_DISABLED, HD_ERROR_NO_IMAGE,
     "unset CUDA_DISABLE_PTX_JIT, or build for this GPU with ptxas on the PATH"},
    {HD_CU_ERROR_ILLEGAL_ADDRESS, HD_ERROR_KERNEL,
     "a kernel went out of bounds, or used memory from malloc or the stack; check its indices, and give it memory "
     "from hd_alloc" CONTEXT_LOST},
    {HD_CU_ERROR_MISALIGNED_ADDRESS, HD_ERROR_KERNEL,
     "a kernel used a pointer that is not aligned for its type; read such data with memcpy" CONTEXT_LOST},
    {HD_CU_ERROR_LAUNCH_TIMEOUT, HD_ERROR_KERNEL,
     "a kernel ran too long for a GPU that drives a display; split the launch" CONTEXT_LOST},
    {HD_CU_ERROR_HARDWARE_STACK_ERROR, HD_ERROR_KERNEL, "a kernel overran a local array or its stack" CONTEXT_LOST},
    {HD_CU_ERROR_ILLEGAL_INSTRUCTION, HD_ERROR_KERNEL, "a kernel trapped; run it under compute-sanitizer" CONTEXT_LOST},
    {HD_CU_ERROR_INVALID_ADDRESS_SPACE, HD_ERROR_KERNEL,
     "a kernel used an atomic on its own local variable; use a plain access there" CONTEXT_LOST},
    {HD_CU_ERROR_INVALID_PC, HD_ERROR_KERNEL, "a kernel ran astray; run it under compute-sanitizer" CONTEXT_LOST},
    {HD_CU_ERROR_LAUNCH_FAILED, HD_ERROR_KERNEL, "a kernel faulted; run it under compute-sanitizer" CONTEXT_LOST},
};

static const char *describe(int (*query)(int, const char **), int result, const char *otherwise) {
    const char *text = NULL;
    return query && query(result, &text) == HD_CU_SUCCESS && text ? text : otherwise;
}

hd_status hd_cuda_check(int result, const char *call) {
    if (result == HD_CU_SUCCESS) return HD_OK;
    hd_status status = HD_ERROR_DRIVER;
    const char *cure = "check the arguments, and the GPU's state with nvidia-smi";
    for (size_t i = 0; i < sizeof known_failures / sizeof *known_failures; i++) {
        if (known_failures[i].result != result) continue;
        status = known_failures[i].status;
        cure = known_failures[i].cure;
    }
    return hd_fail(status, "%s gave %s (%d: %s); %s", call, describe(hd_cuda.cuGetErrorName, result, "an error"),
                   result, describe(hd_cuda.cuGetErrorString, result, "no description"), cure);
}
