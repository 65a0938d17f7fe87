// Times a stream's work between two events each, and tells of it once it has finished. Nothing here waits for a device.
#pragma once

#include "runtime/backend.h"

#include <heddle/subscriber.h>

typedef hd_status hd_submit(hd_device *device, void *stream, void *context);

// Gives the action's status. The work is copied, with its name.
hd_status hd_timeline_submit(hd_device *device, void *stream, const hd_trace_event *work, hd_submit *action,
                             void *context);

// Tells of the work that has finished.
void hd_timeline_collect(hd_device *device, void *stream);

// For a stream that nothing uses any more.
void hd_timeline_close(hd_device *device, void *stream);
