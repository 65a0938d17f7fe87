// How the twin back end calls its driver.
#pragma once

#include "runtime/backends/twin/twin.h"

static inline hd_gpu *gpu_of(const hd_device *device) { return device->state; }
static inline hd_vendor *vendor_of(const hd_device *device) { return gpu_of(device)->vendor; }

static inline int leave(const hd_device *device, int result) {
    vendor_of(device)->leave(result != 0);
    return result;
}

#define NAME_OF(vendor, slot) (vendor)->symbols[offsetof(hd_twin_driver, slot) / sizeof(void *)].name

// A GPU is current only during our calls, so the caller's choice of device is never disturbed.
#define RESULT_OF(device, call) \
    (vendor_of(device)->enter(gpu_of(device)) ?: leave(device, vendor_of(device)->calls.call))
#define CALL(device, slot, ...) \
    hd_twin_check(vendor_of(device), RESULT_OF(device, slot(__VA_ARGS__)), NAME_OF(vendor_of(device), slot))
#define QUERY(vendor, slot, ...) hd_twin_check(vendor, (vendor)->calls.slot(__VA_ARGS__), NAME_OF(vendor, slot))
#define REQUIRE(device, slot)                 \
    TRY(vendor_of(device)->calls.slot ? HD_OK \
                                      : hd_twin_fail_missing(vendor_of(device), NAME_OF(vendor_of(device), slot)))

// For the vendor's own steps, which give a status.
#define STEP(device, step) (enter(device) ?: (hd_status)leave(device, (int)vendor_of(device)->step))

static inline hd_status enter(const hd_device *device) {
    return hd_twin_check(vendor_of(device), vendor_of(device)->enter(gpu_of(device)), "making the GPU current");
}
