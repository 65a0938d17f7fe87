// The calling thread's last error.
#pragma once

#include "text/words.h"
#include <heddle/status.h>

enum { HD_MESSAGE_BYTES = 4096 };

// Each gives back `status`. No argument may be hd_last_error() itself.
PRINTF_LIKE(2) hd_status hd_fail(hd_status status, const char *format, ...);
PRINTF_LIKE(2) hd_status hd_prefix_error(hd_status status, const char *format, ...);
PRINTF_LIKE(2) hd_status hd_extend_error(hd_status status, const char *format, ...);
hd_status hd_fail_no_memory(void);

// Whether hd_check is ending the process.
bool hd_check_has_failed(void);

// A successful call must leave hd_last_error alone, also when it tried something that failed.
typedef struct {
    char text[HD_MESSAGE_BYTES];
} hd_message;
void hd_save_error(hd_message *message);
hd_status hd_restore_error(hd_status status, const hd_message *message);

PRINTF_LIKE(2) void hd_message_append(hd_message *message, const char *format, ...);

#define TRY(call)                           \
    do {                                    \
        hd_status tried_ = (call);          \
        if (tried_ != HD_OK) return tried_; \
    } while (0)
