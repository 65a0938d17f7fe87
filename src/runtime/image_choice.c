#include "runtime/image_choice.h"

#include <string.h>

static unsigned rank(const hd_image *image, size_t kernel, const hd_device *device) {
    const hd_architecture *architecture = image->target.architecture;
    if (!architecture || architecture->family != device->backend->family || !hd_image_holds(image, kernel)) return 0;
    return hd_target_rank(image->target, image->format, device->level, device->modes);
}

static hd_status admit(const hd_image *image, const hd_device *device) {
    unsigned missing = image->features & device->missing_features;
    if (missing & HD_FEATURE_DOUBLE)
        return hd_fail(HD_ERROR_NO_IMAGE, "it uses double, which this device lacks; use float, with constants such as "
                                          "0.5f and functions such as sqrtf, or select another device");
    if (missing)
        return hd_fail(HD_ERROR_NO_IMAGE, "it uses %s, which this device lacks; do without, or select another device",
                       hd_feature_name((unsigned)__builtin_ctz(missing)));
    return device->backend->admit_image ? device->backend->admit_image(device, image) : HD_OK;
}

const hd_image *hd_next_image(const hd_container *container, size_t kernel, const hd_device *device,
                              const hd_image *rejected) {
    const hd_image *best = NULL;
    for (uint32_t i = 0; i < container->image_count; i++) {
        const hd_image *image = &container->images[i];
        if (rank(image, kernel, device) <= (best ? rank(best, kernel, device) : 0)) continue;
        if (rejected && rank(image, kernel, device) >= rank(rejected, kernel, device)) continue;
        if (admit(image, device) == HD_OK) best = image;
    }
    return best;
}

static void list_targets(const hd_container *container) {
    hd_target_name listed = {""};
    for (const hd_image *image = container->images; image < container->images + container->image_count; image++) {
        if (!image->target.architecture) continue;
        hd_target_name name = hd_target_spell(image->target);
        if (strcmp(name.text, listed.text) != 0)
            hd_extend_error(HD_ERROR_NO_IMAGE, "%s %s", *listed.text ? "," : "", name.text);
        listed = name;
    }
}

hd_status hd_explain_no_image(const hd_container *container, size_t kernel, const hd_device *device) {
    const char *name = container->kernels[kernel].name;
    for (uint32_t i = 0; i < container->image_count; i++)
        if (rank(&container->images[i], kernel, device) && admit(&container->images[i], device) != HD_OK)
            return hd_prefix_error(HD_ERROR_NO_IMAGE, "kernel '%s' cannot run on %s", name, device->id);

    hd_fail(HD_ERROR_NO_IMAGE, "kernel '%s' has no image for %s (%s, %s); it was built for", name, device->id,
            device->name, device->architecture);
    list_targets(container);
    const hd_architecture *fitting = hd_architecture_for_level(device->backend->family, device->level);
    const char *flag = hd_families[device->backend->family].flag;
    if (!fitting || !flag)
        return hd_extend_error(HD_ERROR_NO_IMAGE,
                               "; this device is too old or too new for this release, so select another");
    return hd_extend_error(HD_ERROR_NO_IMAGE, "; compile %s with %s=%s", container->source, flag, fitting->name);
}

hd_status hd_container_fits(const hd_container *container, const hd_device *device) {
    for (uint32_t k = 0; k < container->kernel_count; k++)
        if (!hd_next_image(container, k, device, NULL)) return hd_explain_no_image(container, k, device);
    return HD_OK;
}
