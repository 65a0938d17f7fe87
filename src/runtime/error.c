#include "runtime/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local hd_message last;
static _Atomic bool check_has_failed;

static void append(hd_message *message, const char *format, va_list arguments) {
    size_t length = strlen(message->text);
    vsnprintf(message->text + length, sizeof message->text - length, format, arguments);
}

void hd_message_append(hd_message *message, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(message, format, arguments);
    va_end(arguments);
}

hd_status hd_fail(hd_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    last.text[0] = '\0';
    append(&last, format, arguments);
    va_end(arguments);
    return status;
}

hd_status hd_extend_error(hd_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(&last, format, arguments);
    va_end(arguments);
    return status;
}

hd_status hd_prefix_error(hd_status status, const char *format, ...) {
    hd_message cause = last;
    va_list arguments;
    va_start(arguments, format);
    last.text[0] = '\0';
    append(&last, format, arguments);
    va_end(arguments);
    return hd_extend_error(status, ": %s", cause.text);
}

hd_status hd_fail_no_memory(void) {
    return hd_fail(HD_ERROR_MEMORY, "the host is out of memory; free some, or raise the process's limit");
}

void hd_save_error(hd_message *message) { *message = last; }

hd_status hd_restore_error(hd_status status, const hd_message *message) {
    last = *message;
    return status;
}

const char *hd_last_error(void) { return last.text; }

const char *hd_status_name(hd_status status) {
    switch (status) {
    case HD_OK: return "HD_OK";
    case HD_ERROR_ARGUMENT: return "HD_ERROR_ARGUMENT";
    case HD_ERROR_MEMORY: return "HD_ERROR_MEMORY";
    case HD_ERROR_NO_DEVICE: return "HD_ERROR_NO_DEVICE";
    case HD_ERROR_NO_IMAGE: return "HD_ERROR_NO_IMAGE";
    case HD_ERROR_BAD_IMAGE: return "HD_ERROR_BAD_IMAGE";
    case HD_ERROR_KERNEL: return "HD_ERROR_KERNEL";
    case HD_ERROR_DRIVER: return "HD_ERROR_DRIVER";
    case HD_ERROR_FORKED: return "HD_ERROR_FORKED";
    case HD_ERROR_UNSUPPORTED: return "HD_ERROR_UNSUPPORTED";
    case HD_ERROR_ASSERTION: return "HD_ERROR_ASSERTION";
    case HD_ERROR_RANKS: return "HD_ERROR_RANKS";
    case HD_ERROR_DTYPE: return "HD_ERROR_DTYPE";
    case HD_ERROR_INDEX: return "HD_ERROR_INDEX";
    case HD_ERROR_AXIS: return "HD_ERROR_AXIS";
    }
    return "an unknown status";
}

void hd_check_(hd_status status, const char *file, int line) {
    if (status == HD_OK) return;
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, hd_status_name(status), last.text);
    check_has_failed = true;
    exit(1);
}

bool hd_check_has_failed(void) { return check_has_failed; }
