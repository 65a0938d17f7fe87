// The devices of this machine. A back end is opened when its devices are first asked for, and not before.
#pragma once

#include "runtime/backend.h"

typedef struct {
    hd_device devices[HD_MAX_DEVICES_PER_BACKEND];
    unsigned count;
    hd_message absence; // why `count` is 0
} hd_device_list;

// Never fails, and leaves the thread's error alone.
hd_device_list *hd_devices(hd_family_id family);

// NULL if nothing has opened that back end yet.
hd_device_list *hd_devices_if_open(hd_family_id family);

hd_status hd_device_check_fork(const hd_device *device);

// The device's own architecture, as flags spell it.
typedef struct {
    char text[24];
} hd_architecture_name;
hd_architecture_name hd_device_architecture(const hd_device *device);

void hd_devices_after_fork(void);
