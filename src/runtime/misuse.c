// A kernel's helpers are built for the host too, so what they call must exist there. <heddle.h> is left out, since it
// has other compilers refuse these functions.
#include "runtime/misuse.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

void hd_report_misuse(const char *format, ...) {
    char message[HD_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    hd_fail(HD_ERROR_ARGUMENT, "%s", message);
    fprintf(stderr, "heddle: %s\n", message);
}

HD_API_ void hd_called_on_host_(const char *name) {
    hd_report_misuse("%s was called on the host; call it only from a function marked HD_KERNEL, or its helpers", name);
}

#define KERNEL_SIDE(type, name, parameter, ...) \
    HD_API_ type name(parameter) {              \
        hd_called_on_host_(#name);              \
        return __VA_ARGS__;                     \
    }
#define DIMENSION __attribute__((unused)) unsigned dimension

KERNEL_SIDE(size_t, hd_global_id, DIMENSION, 0)
KERNEL_SIDE(size_t, hd_local_id, DIMENSION, 0)
KERNEL_SIDE(size_t, hd_group_id, DIMENSION, 0)
KERNEL_SIDE(size_t, hd_global_size, DIMENSION, 1)
KERNEL_SIDE(size_t, hd_local_size, DIMENSION, 1)
KERNEL_SIDE(size_t, hd_group_count, DIMENSION, 1)
KERNEL_SIDE(void *, hd_local_memory, void, NULL)
KERNEL_SIDE(unsigned, hd_subgroup_size, void, 1)
KERNEL_SIDE(unsigned, hd_subgroup_id, void, 0)
KERNEL_SIDE(unsigned, hd_subgroup_lane, void, 0)
KERNEL_SIDE(uint64_t, hd_subgroup_ballot, bool predicate, predicate)
KERNEL_SIDE(void, hd_barrier, void, )
KERNEL_SIDE(void, hd_subgroup_barrier, void, )
KERNEL_SIDE(void, hd_fence, void, )
KERNEL_SIDE(void, hd_group_fence, void, )
