#include "text/words.h"

#include <stdlib.h>
#include <string.h>

// Not <ctype.h>: the runtime lives in programs that set their own locale.
bool hd_normalize_word(const char *text, char *out, size_t capacity) {
    size_t length = 0;
    for (; *text; text++) {
        if (strchr(" \t\r\n", *text)) continue;
        if (length + 1 == capacity) break;
        out[length++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    }
    out[length] = '\0';
    return !*text;
}

static bool is_among(const char *text, const char *const *words) {
    char word[8];
    if (!hd_normalize_word(text, word, sizeof word)) return false;
    while (*words && strcmp(word, *words) != 0) words++;
    return *words;
}

bool hd_is_false_word(const char *text) {
    return is_among(text, (const char *[]){"", "0", "off", "no", "false", "n", NULL});
}

bool hd_is_true_word(const char *text) { return is_among(text, (const char *[]){"1", "on", "yes", "true", "y", NULL}); }

bool hd_parse_count(const char *text, unsigned limit, unsigned *out) {
    if (!*text || text[strspn(text, "0123456789")]) return false;
    unsigned long value = strtoul(text, NULL, 10);
    if (value > limit) return false;
    *out = (unsigned)value;
    return true;
}
