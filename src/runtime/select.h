// Selectors, and the choice of a device.
#pragma once

#include "runtime/backend.h"

typedef struct {
    enum { HD_SELECT_ANY, HD_SELECT_GPU, HD_SELECT_BACKEND } kind;
    hd_family_id family; // of that back end
    bool has_ordinal;    // among the visible GPUs, or as in the back end's ids
    unsigned ordinal;
} hd_selector;

// NULL and blank text select any device. On failure, the message has `origin` as its subject.
hd_status hd_selector_parse(const char *text, const char *origin, hd_selector *out);

// A blank selector defers to HEDDLE_DEVICE.
hd_status hd_select_device(const char *text, hd_device **out);
