// Words as people type them in flags and variables.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Copies `text` in lower case and without white space. False if it does not fit.
bool hd_normalize_word(const char *text, char *out, size_t capacity);

// By CMake's rules: empty, 0, OFF, NO, FALSE or N; and 1, ON, YES, TRUE or Y. In any letter case.
bool hd_is_false_word(const char *text);
bool hd_is_true_word(const char *text);

// Reads a whole string of decimal digits. False if it holds anything else or exceeds `limit`.
bool hd_parse_count(const char *text, unsigned limit, unsigned *out);
