#include "compiler/support/memory.h"

#include "compiler/support/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// For builds under AddressSanitizer: these processes leave all their memory to exit().
int __lsan_is_turned_off(void) { return 1; } // NOLINT(bugprone-reserved-identifier)

static void *checked(void *memory) {
    if (!memory) fatal("out of memory");
    return memory;
}

void *allocate(size_t bytes) { return checked(calloc(1, bytes ? bytes : 1)); }

void *make_room(void *items, size_t count, size_t *capacity, size_t item_bytes) {
    if (count < *capacity) return items;
    *capacity = 2 * count + 8;
    void *larger = allocate(*capacity * item_bytes);
    return count ? memcpy(larger, items, count * item_bytes) : larger;
}

char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    char *text;
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

char *copy_text(const char *text, size_t length) {
    return length ? memcpy(allocate(length + 1), text, length) : allocate(1);
}

bool equals(const char *a, const char *b) { return strcmp(a, b) == 0; }

bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && equals(text + length - tail, suffix);
}

bool is_one_of(const char *text, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        bool is_prefix = words[length - 1] == '*';
        if (strncmp(text, words, length - is_prefix) == 0 && (is_prefix || !text[length])) return true;
        words += length + strspn(words + length, " ");
    }
    return false;
}

void add_strings(strings *list, const char *const *until_null) {
    for (; *until_null; until_null++) APPEND(*list, *until_null);
}

void add_all(strings *list, strings more) {
    FOR_EACH (text, more) APPEND(*list, *text);
}

bool contains(strings list, const char *text) {
    FOR_EACH (each, list)
        if (equals(*each, text)) return true;
    return false;
}

char *join(strings list, const char *separator) {
    size_t length = 1;
    FOR_EACH (text, list) length += strlen(*text) + strlen(separator);
    char *joined = allocate(length), *end = joined;
    FOR_EACH (text, list) end = stpcpy(text == list.items ? end : stpcpy(end, separator), *text);
    return joined;
}
