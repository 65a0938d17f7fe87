// Tracing of the runtime's own driver calls. Where a subscriber wants details, each slot of a driver's table gets a
// wrapper, so that otherwise a call costs nothing.
#pragma once

#include "runtime/trace/trace.h"

// The file that uses these defines `driver_call_is_traced()`, and `name_of_code(int)`, which may give NULL.
#define HD_DRIVER_CALL(name, function, parameters)                                                             \
    HD_IN_SPAN(driver_call_is_traced() && !hd_trace_is_muted_(), HD_TRACE_DRIVER_CALL, name, HD_DRIVER_RESULT, \
               function, HD_NAMES parameters)

#define HD_DRIVER_RESULT(result)                                                                                  \
    (hd_argument) {                                                                                               \
        _Generic((result), int: muted_name_of_code(name_of_code, &(result)), default: NULL), &(result), .type = { \
            _Generic((result), int: HD_SHOW_CODE, default: HD_SHOW_POINTER),                                      \
            sizeof(__typeof__(result))                                                                            \
        }                                                                                                         \
    }

static inline const char *muted_name_of_code(const char *(*name_of)(int), const void *code) {
    hd_trace_mute_();
    const char *name = name_of(*(const int *)code);
    hd_trace_unmute_();
    return name;
}

// Defines traced_SLOT, which calls that slot of the table `untraced`.
#define HD_DEFINE_WRAPPER(result, untraced, slot, name, parameters) \
    static result traced_##slot HD_PARAMETERS parameters { return HD_DRIVER_CALL(name, (untraced).slot, parameters); }

// An optional function that the driver lacks stays NULL.
static inline void *hd_wrapper_for(const void *original, void *wrapper) { return original ? wrapper : NULL; }

#define HD_INSTALL_WRAPPER(table, slot) (table)->slot = hd_wrapper_for((table)->slot, traced_##slot);
