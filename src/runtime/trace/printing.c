#include "runtime/trace/printing.h"

#include "runtime/memory.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LONGEST_TEXT = 200, LONGEST_STRUCT = 16 };

// A call may be given any pointer, and tracing it must not crash. Gives the bytes that could be read.
static size_t peek(void *to, const void *from, size_t bytes) {
    ssize_t read =
        process_vm_readv(getpid(), &(struct iovec){to, bytes}, 1, &(struct iovec){(void *)from, bytes}, 1, 0);
    return read < 0 ? 0 : (size_t)read;
}

static uint64_t unsigned_at(const void *place, unsigned bytes) {
    uint64_t value = 0;
    memcpy(&value, place, bytes);
    return value;
}

static int64_t signed_at(const void *place, unsigned bytes) {
    unsigned unused = (64 - 8 * bytes) % 64;
    return (int64_t)(unsigned_at(place, bytes) << unused) >> unused;
}

static double real_at(const void *place, unsigned bytes) {
    union {
        float narrow;
        double wide;
    } value = {0};
    memcpy(&value, place, bytes);
    return bytes == sizeof(float) ? value.narrow : value.wide;
}

static const void *pointer_at(const void *place) {
    const void *pointer;
    memcpy(&pointer, place, sizeof pointer);
    return pointer;
}

static void print_pointer(hd_message *to, const void *pointer) {
    if (pointer)
        hd_message_append(to, "%p", pointer);
    else
        hd_message_append(to, "NULL");
}

static void print_text(hd_message *to, const char *text) {
    char start[LONGEST_TEXT];
    size_t bytes = peek(start, text, sizeof start);
    if (bytes)
        hd_message_append(to, "\"%.*s\"%s", (int)bytes, start, memchr(start, '\0', bytes) ? "" : "...");
    else
        print_pointer(to, text);
}

static void print_struct(hd_message *to, const unsigned char *place, unsigned bytes) {
    if (bytes > LONGEST_STRUCT || !bytes) {
        hd_message_append(to, "{%u bytes}", bytes);
        return;
    }
    for (unsigned i = 0; i < bytes; i++) hd_message_append(to, "%c%02x", i ? ' ' : '{', place[i]);
    hd_message_append(to, "}");
}

static void print_value(hd_message *to, const void *place, hd_value_type type) {
    switch (type.form) {
    case HD_SHOW_CODE:
    case HD_SHOW_SIGNED: hd_message_append(to, "%" PRId64, signed_at(place, type.bytes)); break;
    case HD_SHOW_UNSIGNED: hd_message_append(to, "%" PRIu64, unsigned_at(place, type.bytes)); break;
    case HD_SHOW_REAL: hd_message_append(to, "%.*g", type.bytes == 4 ? 7 : 15, real_at(place, type.bytes)); break;
    case HD_SHOW_QUEUE:
    case HD_SHOW_POINTER: print_pointer(to, pointer_at(place)); break;
    case HD_SHOW_TEXT: print_text(to, pointer_at(place)); break;
    case HD_SHOW_STRUCT: print_struct(to, place, type.bytes); break;
    case HD_SHOW_SPACE: hd_message_append(to, "%s", hd_space_name(*(const hd_space *)place)); break;
    case HD_SHOW_STATUS: hd_message_append(to, "%s", hd_status_name(*(const hd_status *)place)); break;
    case HD_SHOW_NOTHING: break;
    }
}

void hd_print_arguments(hd_message *to, const hd_argument *arguments) {
    for (const hd_argument *each = arguments; each && each->name; each++) {
        hd_message_append(to, "%s%s=", *to->text ? ", " : "", each->name);
        print_value(to, each->place, each->type);
    }
}

bool hd_is_failure(const hd_argument *result) {
    if (!result) return false;
    bool is_zero = !unsigned_at(result->place, result->type.bytes);
    return result->type.form == HD_SHOW_STATUS || result->type.form == HD_SHOW_CODE ? !is_zero : is_zero;
}

// The drivers only read a launch's lists of arguments, though their types do not say so.
static bool is_launch_list(const char *name) {
    return fnmatch("@(parameters|kernelParams|extra)", name, FNM_EXTMATCH) == 0;
}

static void print_output(hd_message *to, const hd_argument *argument) {
    uint64_t value;
    unsigned bytes = argument->output.bytes;
    if (argument->output.form == HD_SHOW_NOTHING || argument->output.form == HD_SHOW_STRUCT || bytes > sizeof value ||
        is_launch_list(argument->name) || peek(&value, pointer_at(argument->place), bytes) < bytes)
        return;
    hd_message_append(to, ", *%s=", argument->name);
    print_value(to, &value, argument->output);
}

// A call that gives a pointer stores the reason for a NULL.
void hd_print_result(hd_message *to, const hd_argument *result, const hd_argument *arguments) {
    if (!result) return;
    if (result->name)
        hd_message_append(to, "%s", result->name);
    else
        print_value(to, result->place, result->type);
    if (hd_is_failure(result) && result->type.form != HD_SHOW_POINTER) return;
    for (const hd_argument *each = arguments; each && each->name; each++) print_output(to, each);
}
