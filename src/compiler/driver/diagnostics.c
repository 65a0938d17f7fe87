#include "compiler/driver/diagnostics.h"

#include <stdio.h>
#include <string.h>

static char *without_colours(const char *line) {
    char *plain = allocate(strlen(line) + 1), *end = plain;
    for (const char *at = line; *at; at++) {
        if (*at != '\033')
            *end++ = *at;
        else if (strchr(at, 'm'))
            at = strchr(at, 'm');
    }
    return plain;
}

// Quoted source is indented, so an error's text in the program is not taken for one.
static bool is_headline(const char *plain) {
    if (*plain == ' ') return false;
    const char *label = strstr(plain, "error: "), *warning = strstr(plain, "warning: "),
               *note = strstr(plain, ": note: ");
    if (!label || (warning && warning < label)) label = warning;
    return label && (!note || label < note);
}

static bool is_tally(const char *plain) { return *plain >= '0' && *plain <= '9' && ends_with(plain, " generated.\n"); }

bool print_new_diagnostics(buffer log, strings *seen) {
    strings earlier = *seen, held = {0}; // "In file included from" comes before the line that it belongs to
    bool is_showing = true, has_skipped = false, has_shown = false;
    for (const char *at = log.data; at && *at;) {
        size_t length = strcspn(at, "\n");
        const char *line = copy_text(at, length + (at[length] == '\n')), *plain = without_colours(line);
        at += strlen(line);
        APPEND(held, line);
        if (starts_with(plain, "In file included from")) continue;

        if (is_headline(plain)) {
            is_showing = !contains(earlier, plain);
            has_skipped |= !is_showing;
            has_shown |= is_showing;
            APPEND(*seen, plain);
        }
        if (is_tally(plain) ? !has_skipped : is_showing) fputs(join(held, ""), stderr);
        held.count = 0;
    }
    return has_shown;
}
