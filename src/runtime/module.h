// Modules: the kernels of one object file, and their images as loaded on each device.
#pragma once

#include "runtime/backend.h"

// What compiled objects call. See image/abi.h.
HD_API_ void hd_module_register_(hd_module_record *record);
HD_API_ void hd_module_unregister_(hd_module_record *record);

// Loads the kernel's image on first use. The results last as long as the module.
hd_status hd_module_prepare(const hd_kernel_record *kernel, hd_device *device, const hd_signature **signature,
                            const hd_function **function);

typedef struct {
    uint64_t serial; // of its module. Unlike an address, it does not come again after an unload
    const hd_image *image;
    const void *const *variables; // the host's address for each of the image's slots
} hd_image_in_use;

// The image that hd_module_prepare chose.
hd_image_in_use hd_module_image(const hd_kernel_record *kernel, const hd_device *device);

bool hd_module_is_loaded(uint64_t serial);

// For messages: NULL and "?" if the module cannot be read.
const hd_signature *hd_kernel_signature(const hd_kernel_record *kernel);
const char *hd_kernel_name(const hd_kernel_record *kernel);

// HD_OK if the device has an image for every kernel that is loaded now. Those of Heddle's own libraries count only if
// there are no others.
hd_status hd_modules_fit(hd_device *device);

bool hd_modules_have_code_for(hd_family_id family);

// The kernel whose stub this is, or NULL.
const hd_kernel_record *hd_find_kernel(void (*stub)(void));

// The kernel of that number among those of the modules that `is_wanted` takes, or NULL.
const hd_kernel_record *hd_find_kernel_among(bool (*is_wanted)(const hd_module_record *record, void *context),
                                             void *context, size_t number);

// From now on modules keep their state: other threads may still launch, and the drivers may be gone.
void hd_modules_begin_exit(void);
bool hd_modules_are_kept(void);

void hd_modules_lock(void);
void hd_modules_unlock(void);
