#include "text/sizes.h"

#include "text/words.h"

#include <limits.h>
#include <string.h>

bool hd_parse_size(const char *text, uint64_t *bytes) {
    static const struct {
        const char *spellings[3];
        unsigned shift;
    } units[] = {{{"k", "kb", "kib"}, 10}, {{"m", "mb", "mib"}, 20}, {{"g", "gb", "gib"}, 30}, {{"", "", ""}, 20}};
    char word[32];
    if (!hd_normalize_word(text ? text : "", word, sizeof word)) return false;
    if (*word) *bytes = 0;
    if (hd_is_false_word(word)) return true;

    char *unit = word + strspn(word, "0123456789");
    for (size_t u = 0; u < sizeof units / sizeof *units; u++) {
        for (size_t s = 0; s < 3; s++) {
            if (strcmp(unit, units[u].spellings[s]) != 0) continue;
            *unit = '\0';
            unsigned count;
            if (!hd_parse_count(word, INT_MAX, &count)) return false;
            *bytes = (uint64_t)count << units[u].shift;
            return true;
        }
    }
    return false;
}
