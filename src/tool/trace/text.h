// A trace's names and numbers as text. Names come from the program, and may hold any bytes.
#pragma once

#include "text/words.h"

#include <heddle/subscriber.h>
#include <stdio.h>

// Gives its argument, or exits if that is NULL.
void *or_out_of_memory(void *allocation);
char *copy_or_null(const char *text);
PRINTF_LIKE(1) char *formatted(const char *format, ...);

// In quotes, as valid UTF-8, and safe inside a page's <script>.
void write_json_text(FILE *to, const char *text);

// From malloc. Control characters and stray bytes become escapes such as \x1b, and it ends in "..." if it would take
// more columns. `columns` may be NULL.
char *for_terminal(const char *text, size_t most_columns, size_t *columns);

// From malloc. A name of C++ is spelled as in its source.
char *demangled(const char *symbol);

typedef struct {
    char text[72];
} short_text;

short_text spell_time(double nanoseconds);
short_text spell_bytes(uint64_t bytes);
short_text spell_sizes(const uint64_t sizes[3]);

// Such as "HD_DEVICE", or for the driver's blocks "driver's HD_DEVICE".
short_text spell_space(const hd_trace_event *event);
