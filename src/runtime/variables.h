// The HD_CONSTANT variables of all loaded objects, and the value that each has on each device.
// The values are kept on the host: constants.c takes them to a device when a launch needs them.
#pragma once

#include "runtime/backend.h"

// What compiled objects call. See image/abi.h.
HD_API_ void hd_variables_register_(const hd_variable_list *list);
HD_API_ void hd_variables_unregister_(const hd_variable_list *list);

// Counts the calls of hd_variable_set. It needs no lock.
uint64_t hd_variable_changes(void);

// The rest need hd_modules_lock.

// The bytes may be a part of a variable. The first only tells whether they could be set.
hd_status hd_variable_check(const void *address, size_t bytes);
hd_status hd_variable_set(const hd_device *device, const void *address, const void *value, size_t bytes);

typedef struct {
    const void *bytes; // NULL if they are all zero
    uint64_t change;   // the count of changes when it was last set; 0 if it never was
} hd_variable_value;

// Fails unless a variable of that size starts there.
hd_status hd_variable_get(const hd_device *device, const void *address, size_t bytes, hd_variable_value *out);
