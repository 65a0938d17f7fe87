// From a selector to a device.
#pragma once

#include "runtime/backend.h"

// A NULL or blank selector defers to HEDDLE_DEVICE, and then to the best device for the kernels loaded so far.
hd_status hd_select_device(const char *text, hd_device **out);
