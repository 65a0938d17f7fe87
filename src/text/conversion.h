// The conversions in a printf format. The compiler, the kernels and the runtime must agree on which argument each
// takes, also in a malformed format. So a conversion is a '%', any filler, and one more character. It takes an argument
// for each
// '*', and one if that character is a letter that takes a value.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Kernels use these two. A switch would be ten times the code for a GPU.
#define HD_BIT(c) ((uint64_t)1 << (c) % 64)

static inline bool hd_is_filler(unsigned char c, unsigned char before) {
    const uint64_t signs =
                       HD_BIT('-') | HD_BIT('+') | HD_BIT(' ') | HD_BIT('#') | HD_BIT('\'') | HD_BIT('*') | HD_BIT('.'),
                   digits = HD_BIT('9' + 1) - HD_BIT('0'),
                   lengths =
                       HD_BIT('h') | HD_BIT('l') | HD_BIT('j') | HD_BIT('z') | HD_BIT('t') | HD_BIT('L') | HD_BIT('w');
    return (c < 128 && (c < 64 ? signs | digits : lengths) & HD_BIT(c)) || (c == 'f' && before == 'w');
}

static inline bool hd_takes_value(unsigned char letter) {
    const uint64_t in_either_case = HD_BIT('A') | HD_BIT('B') | HD_BIT('E') | HD_BIT('F') | HD_BIT('G') | HD_BIT('X'),
                   others = HD_BIT('c') | HD_BIT('d') | HD_BIT('i') | HD_BIT('n') | HD_BIT('o') | HD_BIT('p') |
                            HD_BIT('s') | HD_BIT('u');
    return letter / 64 == 1 && (in_either_case | in_either_case << ('a' - 'A') | others) & HD_BIT(letter);
}

typedef enum {
    HD_CONVERTS_PERCENT,
    HD_CONVERTS_SIGNED,
    HD_CONVERTS_UNSIGNED,
    HD_CONVERTS_CHARACTER,
    HD_CONVERTS_POINTER,
    HD_CONVERTS_REAL,
    HD_CONVERTS_TEXT,

    // C has these, and kernels do not.
    HD_CONVERTS_COUNT,
    HD_CONVERTS_LONG_DOUBLE,
    HD_CONVERTS_WIDE_TEXT,
    HD_CONVERTS_POSITION,

    HD_CONVERTS_UNKNOWN,
} hd_conversion_kind;

enum { HD_NO_NUMBER = -1, HD_STAR = -2 };

typedef struct {
    hd_conversion_kind kind;
    const char *end;
    unsigned arguments;

    // These hold for the kinds that kernels have.
    const char *flags_end;
    int width, precision;
    int bits; // that its length modifier names, or 0
} hd_conversion;

// `start` points to a '%'. Nothing past the format's zero byte is read.
hd_conversion hd_read_conversion(const char *start);

// What to do about a conversion that C has and kernels do not, or NULL.
const char *hd_conversion_cure(hd_conversion_kind kind);
