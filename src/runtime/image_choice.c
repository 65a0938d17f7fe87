#include "runtime/image_choice.h"

#include "runtime/devices.h"

static unsigned rank(const hd_image *image, const hd_device *device) {
    if (!image->architecture || image->architecture->family != device->backend->family) return 0;
    return hd_architecture_rank(image->architecture, image->format, device->level);
}

static hd_status admit(const hd_image *image, const hd_device *device) {
    return device->backend->admit_image ? device->backend->admit_image(image) : HD_OK;
}

const hd_image *hd_next_image(const hd_container *container, const hd_device *device, const hd_image *rejected) {
    const hd_image *best = NULL;
    for (uint32_t i = 0; i < container->image_count; i++) {
        const hd_image *image = &container->images[i];
        if (rank(image, device) <= (best ? rank(best, device) : 0)) continue;
        if (rejected && rank(image, device) >= rank(rejected, device)) continue;
        if (admit(image, device) == HD_OK) best = image;
    }
    return best;
}

hd_status hd_explain_no_image(const hd_container *container, const hd_device *device, const char *kernel) {
    for (uint32_t i = 0; i < container->image_count; i++)
        if (rank(&container->images[i], device) && admit(&container->images[i], device) != HD_OK)
            return hd_prefix_error(HD_ERROR_NO_IMAGE, "kernel '%s' cannot run on %s", kernel, device->id);

    hd_fail(HD_ERROR_NO_IMAGE, "kernel '%s' has no image for %s (%s, %s); it was built for", kernel, device->id,
            device->name, hd_device_architecture(device).text);
    const hd_architecture *listed = NULL;
    for (uint32_t i = 0; i < container->image_count; i++) {
        const hd_architecture *architecture = container->images[i].architecture;
        if (!architecture || architecture == listed) continue;
        hd_extend_error(HD_ERROR_NO_IMAGE, "%s %s", listed ? "," : "", architecture->name);
        listed = architecture;
    }

    const hd_architecture *fitting = hd_architecture_for_level(device->backend->family, device->level);
    const char *flag = hd_families[device->backend->family].flag;
    if (!fitting || !flag) return hd_extend_error(HD_ERROR_NO_IMAGE, "; this device is too old, so select another");
    return hd_extend_error(HD_ERROR_NO_IMAGE, "; compile its file with %s=%s", flag, fitting->name);
}
