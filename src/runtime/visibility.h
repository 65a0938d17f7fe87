// The variables of DPC++ that hide devices: ONEAPI_DEVICE_SELECTOR, SYCL_DEVICE_FILTER and SYCL_BE.
#pragma once

#include "runtime/backend.h"

typedef enum { HD_ONEAPI_DEVICE_SELECTOR, HD_SYCL_DEVICE_FILTER, HD_SYCL_BE, HD_FILTER_KINDS } hd_filter_kind;

// The devices that one variable lets through: a bit for each ordinal.
typedef struct {
    uint32_t cpus[HD_FAMILY_COUNT], gpus[HD_FAMILY_COUNT];
} hd_filter;

// Blank text lets all through.
hd_status hd_filter_parse(hd_filter_kind kind, const char *text, hd_filter *out);

typedef struct {
    hd_filter filters[HD_FILTER_KINDS];
} hd_visibility;

hd_status hd_visibility_read(hd_visibility *out);

// Each gives the name of a variable that hides it, or NULL.
const char *hd_hider_of_device(const hd_visibility *visibility, const hd_device *device);
const char *hd_hider_of_backend(const hd_visibility *visibility, const hd_backend *backend); // all that it might have
