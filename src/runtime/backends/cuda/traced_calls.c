// Heddle's own CUDA calls, for a trace without CUPTI.
#include "runtime/backends/cuda/driver.h"
#include "runtime/trace/driver_calls.h"

static hd_twin_driver twin;
static hd_cuda_driver own;

static bool driver_call_is_traced(void) { return !hd_cupti_tells_calls(); }

static const char *name_of_code(int code) {
    const char *name = NULL;
    if (own.cuGetErrorName) own.cuGetErrorName(code, &name);
    return name;
}

#define DEFINE_TWIN(slot, name, suffix, hip, is_required, parameters) \
    HD_DEFINE_WRAPPER(int, twin, slot, #name suffix, parameters)
#define DEFINE_OWN(name, suffix, is_required, parameters) HD_DEFINE_WRAPPER(int, own, name, #name suffix, parameters)
HD_TWIN_FUNCTIONS(DEFINE_TWIN)
HD_CUDA_FUNCTIONS(DEFINE_OWN)

void hd_cuda_trace_calls(hd_twin_driver *twin_calls, void *own_calls) {
    twin = *twin_calls;
    own = *(hd_cuda_driver *)own_calls;
#define INSTALL_TWIN(slot, ...) HD_INSTALL_WRAPPER(twin_calls, slot)
#define INSTALL_OWN(name, ...) HD_INSTALL_WRAPPER((hd_cuda_driver *)own_calls, name)
    HD_TWIN_FUNCTIONS(INSTALL_TWIN)
    HD_CUDA_FUNCTIONS(INSTALL_OWN)
}
