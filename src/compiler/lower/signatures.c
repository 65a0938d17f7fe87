#include "compiler/lower/signatures.h"

#include "compiler/ir/debug_info.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *name, const void *kernel) { return strcmp(name, ((const hd_signature *)kernel)->name); }

static const hd_signature *find(const hd_container *container, const char *name) {
    if (!container->kernel_count) return NULL;
    return bsearch(name, container->kernels, container->kernel_count, sizeof *container->kernels, by_name);
}

#define CURE "; keep HD_DEVICE_PASS and HD_ARCH_* inside kernels' bodies"

static void compare_parameters(const hd_signature *host, const hd_signature *other, const char *source,
                               const char *pass) {
    if (host->parameter_count != other->parameter_count) {
        error_at(source, "kernel '%s' has %u parameters on the host, but %u for %s" CURE, host->name,
                 host->parameter_count, other->parameter_count, pass);
        return;
    }
    for (uint32_t p = 0; p < host->parameter_count; p++) {
        const hd_parameter *a = &host->parameters[p], *b = &other->parameters[p];
        if (a->fingerprint == b->fingerprint && a->offset == b->offset) continue;
        error_at(source, "parameter '%s' ('%s') of kernel '%s' has another type or layout for %s than on the host" CURE,
                 a->name, a->type, host->name, pass);
        return;
    }
}

void require_same_kernels(const hd_container *host, const hd_container *pass, const char *source,
                          const char *pass_name) {
    for (uint32_t k = 0; k < host->kernel_count; k++) {
        const hd_signature *other = find(pass, host->kernels[k].name);
        if (other)
            compare_parameters(&host->kernels[k], other, source, pass_name);
        else
            error_at(source, "kernel '%s' is defined for the host, but not for %s" CURE, host->kernels[k].name,
                     pass_name);
    }
    for (uint32_t k = 0; k < pass->kernel_count; k++)
        if (!find(host, pass->kernels[k].name))
            error_at(source, "kernel '%s' is defined for %s, but not for the host" CURE, pass->kernels[k].name,
                     pass_name);
    stop_on_errors();
}

void require_host_functions(const hd_container *host, const hd_container *pass, const char *source,
                            const char *pass_name) {
    strings known = {0};
    for (uint32_t f = 0; f < host->function_count; f++) APPEND(known, host->functions[f].name);
    for (uint32_t f = 0; f < pass->function_count; f++)
        if (!contains(known, pass->functions[f].name))
            error_at(source,
                     "HD_FUNCTION '%s' is defined for %s, but not for the host; keep HD_DEVICE_PASS and "
                     "HD_ARCH_* inside its body",
                     pass->functions[f].name, pass_name);
    stop_on_errors();
}
