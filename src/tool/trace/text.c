#include "tool/trace/text.h"

#include "runtime/memory.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): libstdc++'s
char *__cxa_demangle(const char *symbol, char *buffer, size_t *bytes, int *status);

void *or_out_of_memory(void *allocation) {
    if (allocation) return allocation;
    fputs("heddle trace: out of memory\n", stderr);
    exit(1);
}

char *copy_or_null(const char *text) { return text ? or_out_of_memory(strdup(text)) : NULL; }

char *formatted(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_out_of_memory(length < 0 ? NULL : text);
}

// The bytes of the next character, or 0 if it is not UTF-8. `columns` is negative for a control character.
static size_t read_character(const char *text, int *columns) {
    static locale_t utf8;
    *columns = *text < ' ' || *text == '\x7f' ? -1 : 1;
    if ((unsigned char)*text < 0x80) return 1;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    wchar_t character = 0;
    size_t bytes = mbrtowc(&character, text, strnlen(text, 4), &(mbstate_t){0});
    *columns = wcwidth(character);
    uselocale(before);
    return bytes <= 4 && character <= 0x10ffff ? bytes : 0;
}

void write_json_text(FILE *to, const char *text) {
    size_t room = 6 * strlen(text) + 16; // "\u001b" for each byte, and what cJSON asks for beside
    char *valid = or_out_of_memory(malloc(2 * room)), *quoted = valid + room, *end = valid;
    for (int columns; *text;) {
        size_t bytes = read_character(text, &columns);
        end = bytes ? mempcpy(end, text, bytes) : stpcpy(end, "\ufffd");
        text += bytes ?: 1;
    }
    *end = '\0';
    cJSON_PrintPreallocated(&(cJSON){.type = cJSON_String, .valuestring = valid}, quoted, (int)room, false);
    for (const char *rest = quoted;; rest++) {
        size_t length = strcspn(rest, "<");
        fwrite(rest, 1, length, to);
        rest += length;
        if (!*rest) break;
        fputs("\\u003c", to);
    }
    free(valid);
}

char *for_terminal(const char *text, size_t most_columns, size_t *columns) {
    char *shown = or_out_of_memory(malloc(4 * strlen(text) + sizeof "...")), *end = shown, *cut = shown;
    size_t used = 0, used_at_cut = 0;
    while (*text && used <= most_columns) {
        int width;
        size_t bytes = read_character(text, &width);
        if (bytes && width >= 0) {
            end = mempcpy(end, text, bytes);
            text += bytes;
        } else {
            end += width = snprintf(end, sizeof "\\xff", "\\x%02x", (unsigned char)*text++);
        }
        used += (size_t)width;
        if (used + 3 <= most_columns) cut = end, used_at_cut = used;
    }
    *end = '\0';
    if (used > most_columns) memcpy(cut, "...", sizeof "..."), used = used_at_cut + 3;
    if (columns) *columns = used;
    return shown;
}

char *demangled(const char *symbol) {
    char *name = strncmp(symbol, "_Z", 2) == 0 ? __cxa_demangle(symbol, NULL, NULL, NULL) : NULL;
    return name ?: copy_or_null(symbol);
}

static short_text spell_scaled(double value, double step, const char *const *units) {
    bool is_whole = value < 999.5;
    for (; value >= 999.5 && units[1]; units++) value /= step;
    int decimals = is_whole ? 0 : (value < 99.95) + (value < 9.995);
    short_text spelled;
    snprintf(spelled.text, sizeof spelled.text, "%.*f %s", decimals, value, *units);
    return spelled;
}

short_text spell_time(double nanoseconds) {
    return spell_scaled(nanoseconds, 1000, (const char *[]){"ns", "us", "ms", "s", NULL});
}

short_text spell_bytes(uint64_t bytes) {
    return spell_scaled((double)bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

short_text spell_sizes(const uint64_t sizes[3]) {
    short_text spelled;
    int length = snprintf(spelled.text, sizeof spelled.text, "%" PRIu64, sizes[0]);
    for (int d = 1; d < 3 && (sizes[d] != 1 || sizes[2] != 1); d++)
        length += snprintf(spelled.text + length, sizeof spelled.text - (size_t)length, "x%" PRIu64, sizes[d]);
    return spelled;
}

short_text spell_space(const hd_trace_event *event) {
    bool is_drivers = event->kind == HD_TRACE_DRIVER_ALLOCATE || event->kind == HD_TRACE_DRIVER_FREE;
    short_text spelled;
    snprintf(spelled.text, sizeof spelled.text, "%s%s", is_drivers ? "driver's " : "", hd_space_name(event->space));
    return spelled;
}
