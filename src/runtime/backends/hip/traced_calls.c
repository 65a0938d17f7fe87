// Heddle's own HIP calls, for a trace.
#include "runtime/backends/hip/driver.h"
#include "runtime/trace/driver_calls.h"

static hd_twin_driver twin;
static hd_hip_driver own;

static bool driver_call_is_traced(void) { return true; }
static const char *name_of_code(int code) { return own.hipGetErrorName ? own.hipGetErrorName(code) : NULL; }

#define DEFINE_TWIN(slot, cuda, suffix, name, is_required, parameters) \
    HD_DEFINE_WRAPPER(int, twin, slot, #name, parameters)
#define DEFINE_OWN(name, is_required, result, parameters) HD_DEFINE_WRAPPER(result, own, name, #name, parameters)
HD_TWIN_FUNCTIONS(DEFINE_TWIN)
HD_HIP_FUNCTIONS(DEFINE_OWN)

void hd_hip_trace_calls(hd_twin_driver *twin_calls, void *own_calls) {
    hd_hip_driver *calls = own_calls;
    twin = *twin_calls;
    own = *calls;
#define INSTALL_TWIN(slot, ...) HD_INSTALL_WRAPPER(twin_calls, slot)
#define INSTALL_OWN(name, ...) HD_INSTALL_WRAPPER(calls, name)
    HD_TWIN_FUNCTIONS(INSTALL_TWIN)
    HD_HIP_FUNCTIONS(INSTALL_OWN)
    calls->hipGetStreamDeviceId = own.hipGetStreamDeviceId; // its number would be shown as a failure
}
