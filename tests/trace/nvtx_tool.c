// An NVTX tool, as Nsight is. It is built with NVIDIA's headers, and so checks our side of the protocol against them.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static int push(const char *name) { return printf("push %s\n", name); }
static int pop(void) { return puts("pop"); }

__attribute__((visibility("default"))) int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table) {
    const NvtxExportTableVersionInfo *version = get_table(NVTX_ETID_VERSIONINFO);
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    if (version->struct_size != sizeof *version || callbacks->struct_size != sizeof *callbacks ||
        version->version != NVTX_VERSION)
        return 0;
    version->SetInjectionNvtxVersion(NVTX_VERSION);

    const unsigned sizes[] = {
        [NVTX_CB_MODULE_CORE] = NVTX_CBID_CORE_SIZE,     [NVTX_CB_MODULE_CUDA] = NVTX_CBID_CUDA_SIZE,
        [NVTX_CB_MODULE_OPENCL] = NVTX_CBID_OPENCL_SIZE, [NVTX_CB_MODULE_CUDART] = NVTX_CBID_CUDART_SIZE,
        [NVTX_CB_MODULE_CORE2] = NVTX_CBID_CORE2_SIZE,   [NVTX_CB_MODULE_SYNC] = NVTX_CBID_SYNC_SIZE};
    NvtxFunctionTable table = NULL;
    for (unsigned module = NVTX_CB_MODULE_SYNC, size = 0; module >= NVTX_CB_MODULE_CORE; module--) {
        if (!callbacks->GetModuleFunctionTable(module, &table, &size) || size != sizes[module]) return 0;
        for (unsigned id = 1; id < size; id++) *table[id] = NULL;
    }
    *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
    return 1;
}
