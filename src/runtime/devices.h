// The devices of this machine. A back end is opened when its devices are first asked for, and not before.
#pragma once

#include "runtime/backend.h"

// Never fails, and leaves the thread's error alone.
hd_device_list *hd_devices(hd_family_id family);

// NULL if nothing has opened that back end yet.
hd_device_list *hd_devices_if_open(hd_family_id family);

typedef struct {
    hd_device *devices[HD_MAX_DEVICES];
    unsigned count;
} hd_device_set;

// Opens each back end that is not hidden as a whole. Fails if a variable that hides devices is malformed.
hd_status hd_visible_devices(hd_device_set *out);

// What a back end has beside its visible devices: why there are none, and what was passed over or is hidden. One
// reason to a line; empty if there is nothing to say.
hd_message hd_explain_absences(hd_family_id family);

hd_status hd_device_check_fork(const hd_device *device);

void hd_devices_settle(void);
void hd_devices_after_fork(void);
