// Which of a container's images a device should run. A kernel is named by its index there.
#pragma once

#include "runtime/backend.h"

// The best image that ranks below `rejected`, or the best of all for NULL. Gives NULL when none is left.
const hd_image *hd_next_image(const hd_container *container, size_t kernel, const hd_device *device,
                              const hd_image *rejected);

// Where hd_next_image finds nothing: says what there is, and what to change.
hd_status hd_explain_no_image(const hd_container *container, size_t kernel, const hd_device *device);

// HD_OK if the device has an image for each kernel.
hd_status hd_container_fits(const hd_container *container, const hd_device *device);
