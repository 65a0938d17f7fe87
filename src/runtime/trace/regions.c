#include "runtime/arithmetic.h"
#include "runtime/error.h"
#include "runtime/trace/nvtx.h"
#include "runtime/trace/trace.h"

#include <heddle/region.h>

static _Thread_local uint64_t open_regions;

static void tell(hd_trace_kind kind, const char *name) {
    hd_trace_tell_(&(hd_trace_event){kind, hd_trace_thread(), hd_now_ns(), .name = name});
}

// A region without a name still begins, so that its end does not close another.
hd_status hd_region_begin(const char *name) {
    const char *shown = name ?: "(no name)";
    open_regions++;
    hd_nvtx_push(shown);
    if (hd_is_tracing()) tell(HD_TRACE_REGION, shown);
    return name ? HD_OK : hd_fail(HD_ERROR_ARGUMENT, "hd_region_begin was given NULL; pass it a name");
}

hd_status hd_region_end(void) {
    if (!open_regions)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "hd_region_end has no region to end; end each once, on the thread that began it");
    open_regions--;
    if (hd_is_tracing()) tell(HD_TRACE_END, NULL);
    hd_nvtx_pop();
    return HD_OK;
}
