// Which of a container's images a device should run.
#pragma once

#include "runtime/backend.h"

// The best image that ranks below `rejected`, or the best of all for NULL. Gives NULL when none is left.
const hd_image *hd_next_image(const hd_container *container, const hd_device *device, const hd_image *rejected);

// For a container in which hd_next_image finds nothing: says what it holds, and what to change.
hd_status hd_explain_no_image(const hd_container *container, const hd_device *device, const char *kernel);
