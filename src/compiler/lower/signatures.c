#include "compiler/lower/signatures.h"

#include "compiler/ir/debug_info.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#define CURE "; keep HD_DEVICE_PASS and HD_ARCH_* inside kernels' bodies"

// The module is read only when there is an error to tell.
static const char *place_in(const reading *pass, const char *name) {
    FOR_EACH_FUNCTION (function, read_module(format("%s.bc", pass->prefix)))
        if (LLVMGetSubprogram(function) && equals(subprogram_name(LLVMGetSubprogram(function)), name))
            return place_of(function);
    return pass->found.source;
}

static int by_name(const void *name, const void *kernel) { return strcmp(name, ((const hd_signature *)kernel)->name); }

static const hd_signature *find_kernel(const hd_container *container, const char *name) {
    if (!container->kernel_count) return NULL;
    return bsearch(name, container->kernels, container->kernel_count, sizeof *container->kernels, by_name);
}

static bool has_function(const hd_container *container, const char *name) {
    for (uint32_t f = 0; f < container->function_count; f++)
        if (equals(container->functions[f].name, name)) return true;
    return false;
}

// NULL if there is none.
static const char *difference(const hd_signature *host, const reading *pass) {
    const hd_signature *other = find_kernel(&pass->found, host->name);
    if (!other) return format("kernel '%s' is defined for the host, but not for %s", host->name, pass->name);
    if (host->parameter_count != other->parameter_count)
        return format("kernel '%s' has %u parameters on the host, but %u for %s", host->name, host->parameter_count,
                      other->parameter_count, pass->name);
    for (uint32_t p = 0; p < host->parameter_count; p++) {
        const hd_parameter *a = &host->parameters[p], *b = &other->parameters[p];
        if (a->fingerprint != b->fingerprint || a->offset != b->offset)
            return format("parameter '%s' ('%s') of kernel '%s' has another type or layout for %s than on the host",
                          a->name, a->type, host->name, pass->name);
    }
    return NULL;
}

void require_same_definitions(const reading *host, const reading *pass) {
    for (uint32_t k = 0; k < host->found.kernel_count; k++) {
        const char *complaint = difference(&host->found.kernels[k], pass);
        if (complaint) error_at(place_in(host, host->found.kernels[k].name), "%s" CURE, complaint);
    }
    for (uint32_t k = 0; k < pass->found.kernel_count; k++) {
        const char *name = pass->found.kernels[k].name;
        if (!find_kernel(&host->found, name))
            error_at(place_in(pass, name), "kernel '%s' is defined for %s, but not for the host" CURE, name,
                     pass->name);
    }
    for (uint32_t f = 0; f < pass->found.function_count; f++) {
        const char *name = pass->found.functions[f].name;
        if (!has_function(&host->found, name))
            error_at(place_in(pass, name),
                     "HD_FUNCTION '%s' is defined for %s, but not for the host; keep HD_DEVICE_PASS and "
                     "HD_ARCH_* inside its body",
                     name, pass->name);
    }
    stop_on_errors();
}
