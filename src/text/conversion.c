#include "text/conversion.h"

#include <limits.h>
#include <string.h>

enum { MALFORMED = -3, LONG_DOUBLE_BITS = 80 };

static int read_digits(const char **at) {
    int64_t number = 0;
    for (; **at >= '0' && **at <= '9'; ++*at)
        if (number <= INT_MAX) number = number * 10 + (**at - '0');
    return number <= INT_MAX ? (int)number : MALFORMED;
}

static int read_amount(const char **at) {
    if (**at != '*') return read_digits(at);
    ++*at;
    return HD_STAR;
}

static int read_length(const char **at) {
    static const struct {
        const char *spelling;
        int bits;
    } lengths[] = {{"hh", 8},  {"h", 16},    {"ll", 64},   {"l", 64},
                   {"j", 64},  {"z", 64},    {"t", 64},    {"L", LONG_DOUBLE_BITS},
                   {"w8", 8},  {"w16", 16},  {"w32", 32},  {"w64", 64},
                   {"wf8", 8}, {"wf16", 64}, {"wf32", 64}, {"wf64", 64}};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t letters = strlen(lengths[i].spelling);
        if (**at != *lengths[i].spelling || strncmp(*at, lengths[i].spelling, letters) != 0) continue;
        *at += letters;
        return lengths[i].bits;
    }
    return 0;
}

static hd_conversion_kind kind_of(char letter, int bits) {
    switch (letter) {
    case '%': return HD_CONVERTS_PERCENT;
    case 'd':
    case 'i': return HD_CONVERTS_SIGNED;
    case 'c': return HD_CONVERTS_CHARACTER;
    case 'p': return HD_CONVERTS_POINTER;
    case 's': return bits >= 64 ? HD_CONVERTS_WIDE_TEXT : HD_CONVERTS_TEXT;
    case 'n': return HD_CONVERTS_COUNT;
    default:
        if (!hd_takes_value((unsigned char)letter)) return HD_CONVERTS_UNKNOWN;
        if (strchr("bBouxX", letter)) return HD_CONVERTS_UNSIGNED;
        return bits == LONG_DOUBLE_BITS ? HD_CONVERTS_LONG_DOUBLE : HD_CONVERTS_REAL;
    }
}

hd_conversion hd_read_conversion(const char *start) {
    hd_conversion found = {HD_CONVERTS_UNKNOWN, .precision = HD_NO_NUMBER};
    const char *last = start + 1;
    for (; hd_is_filler((unsigned char)*last, (unsigned char)last[-1]); last++) found.arguments += *last == '*';
    found.arguments += hd_takes_value((unsigned char)*last);
    found.end = last + (*last != '\0');

    const char *at = found.flags_end = start + 1 + strspn(start + 1, "-+ #0'");
    found.width = read_amount(&at);
    if (*at == '.') {
        at++;
        found.precision = read_amount(&at);
    }
    found.bits = read_length(&at);
    if (at == last && found.width != MALFORMED && found.precision != MALFORMED) found.kind = kind_of(*last, found.bits);
    if (*last == '$') found.kind = HD_CONVERTS_POSITION;
    return found;
}

const char *hd_conversion_cure(hd_conversion_kind kind) {
    switch (kind) {
    case HD_CONVERTS_COUNT: return "the host formats the text later, so a kernel cannot have its length; leave it out";
    case HD_CONVERTS_LONG_DOUBLE: return "devices lack long double; print a double";
    case HD_CONVERTS_WIDE_TEXT: return "kernels do not print wide strings; use %s, or %lc for each character";
    case HD_CONVERTS_POSITION: return "kernels do not number their arguments; pass them in the format's order";
    default: return NULL;
    }
}
