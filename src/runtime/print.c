#include "runtime/print.h"

#include "image/messages.h"
#include "runtime/arithmetic.h"
#include "text/conversion.h"

#include <string.h>
#include <wchar.h>

enum { WORD = sizeof(uint64_t), HEADER_WORDS = sizeof(hd_print_record) / WORD };
enum { MOST_ARGUMENTS = 3 }; // of a conversion that is well formed

typedef struct {
    const uint64_t *at, *end;
    const uint8_t *kinds;
    unsigned arguments_left;
} reader;

typedef struct {
    bool is_there;
    uint8_t kind;
    uint64_t bits;
    const char *text;
} argument;

// NULL if the record ends first.
static const void *take_words(reader *from, uint64_t words) {
    if (words > (uint64_t)(from->end - from->at)) return NULL;
    from->at += words;
    return from->at - words;
}

static const char *take_text(reader *from, uint64_t length) {
    const char *text = take_words(from, hd_text_words(length));
    return text && !text[length] ? text : NULL;
}

static argument take_argument(reader *from) {
    const uint64_t *bits = from->arguments_left ? take_words(from, 1) : NULL;
    if (!bits) return (argument){0};
    from->arguments_left--;
    argument taken = {true, *from->kinds++, *bits, NULL};
    if (taken.kind == HD_PRINT_TEXT) {
        const uint64_t *length = take_words(from, 1);
        taken.text = length ? take_text(from, *length) : NULL;
        taken.is_there = taken.text;
    }
    return taken;
}

// A star takes the next of the arguments.
static bool resolve_amount(int *amount, const argument **next) {
    if (*amount != HD_STAR) return true;
    const argument *star = (*next)++;
    *amount = (int)star->bits;
    return star->is_there && star->kind == HD_PRINT_INTEGER;
}

static bool suits(const argument *value, hd_conversion_kind kind) {
    if (!value->is_there) return false;
    if (kind == HD_CONVERTS_REAL) return value->kind == HD_PRINT_FLOAT || value->kind == HD_PRINT_DOUBLE;
    return value->kind == HD_PRINT_TEXT || (value->kind == HD_PRINT_INTEGER && kind != HD_CONVERTS_TEXT);
}

static double real_of(const argument *value) {
    float narrow;
    double wide;
    memcpy(&narrow, &value->bits, sizeof narrow);
    memcpy(&wide, &value->bits, sizeof wide);
    return value->kind == HD_PRINT_FLOAT ? narrow : wide;
}

typedef struct {
    char text[sizeof "%-+ #0'*.*jd"];
} pattern;

// The conversion with each flag once, its amounts as arguments, and our own length modifier.
static pattern respell(const char *start, const hd_conversion *of, const char *modifier) {
    pattern made = {"%"};
    char *end = made.text + 1;
    for (const char *flag = start + 1; flag < of->flags_end; flag++)
        if (!strchr(made.text, *flag)) *end++ = *flag;
    *stpcpy(stpcpy(end, "*.*"), modifier) = of->end[-1];
    return made;
}

#define PRINT(modifier, value) fprintf(out, respell(start, of, modifier).text, of->width, of->precision, value)

static void print_value(FILE *out, const char *start, const hd_conversion *of, const argument *value) {
    unsigned unused_bits = 64 - (unsigned)hd_min(64, of->bits ? (unsigned)of->bits : 32);
    uint64_t at_top = value->bits << unused_bits;
    switch (of->kind) {
    case HD_CONVERTS_SIGNED: PRINT("j", (intmax_t)at_top >> unused_bits); break;
    case HD_CONVERTS_UNSIGNED: PRINT("j", (uintmax_t)at_top >> unused_bits); break;
    case HD_CONVERTS_CHARACTER: PRINT(of->bits >= 64 ? "l" : "", (wint_t)value->bits); break;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only printed
    case HD_CONVERTS_POINTER: PRINT("", (void *)value->bits); break;
    case HD_CONVERTS_REAL: PRINT("", real_of(value)); break;
    default: PRINT("", value->bits ? value->text : NULL);
    }
}

// Gives NULL, or why it printed nothing.
static const char *print_conversion(FILE *out, const char *start, hd_conversion of, reader *from) {
    argument taken[MOST_ARGUMENTS] = {0};
    for (unsigned i = 0; i < of.arguments; i++) taken[i % MOST_ARGUMENTS] = take_argument(from);
    if (hd_conversion_cure(of.kind)) return hd_conversion_cure(of.kind);
    if (of.kind == HD_CONVERTS_UNKNOWN) return "it is no conversion of C's; write %% for a percent sign";
    const argument *value = taken;
    if (!resolve_amount(&of.width, &value) || !resolve_amount(&of.precision, &value))
        return "its '*' has no argument of type int; pass one";
    if (of.kind == HD_CONVERTS_PERCENT) {
        fputc('%', out);
        return NULL;
    }
    if (!suits(value, of.kind)) return "its argument is missing or has another type; make the two agree";
    print_value(out, start, &of, value);
    return NULL;
}

// False if it is damaged.
static bool print_record(FILE *out, const hd_print_record *header, reader from, hd_message *complaint) {
    const char *format = take_text(&from, header->format_length);
    from.arguments_left = header->argument_count;
    from.kinds = take_words(&from, hd_divide_up(header->argument_count, WORD));
    if (!format || !from.kinds) return false;
    for (const char *at = format;;) {
        size_t plain = strcspn(at, "%");
        fwrite(at, 1, plain, out);
        at += plain;
        if (!*at) return true;
        hd_conversion next = hd_read_conversion(at);
        const char *why = print_conversion(out, at, next, &from);
        if (why) fwrite(at, 1, (size_t)(next.end - at), out);
        if (why && !*complaint->text)
            hd_message_append(complaint, "printf left '%.*s' of \"%.*s\" as it is written: %s",
                              (int)hd_min(40, hd_min((size_t)(next.end - at), strcspn(at, "\n"))), at,
                              (int)hd_min(200, strcspn(format, "\n")), format, why);
        at = next.end;
    }
}

void hd_print_records(FILE *out, const uint64_t *records, size_t words, uint32_t mark, hd_message *complaint) {
    *complaint->text = '\0';
    for (reader all = {records, records + words, NULL, 0};;) {
        hd_print_record header = {~mark, 0, 0, 0, 0};
        const void *start = take_words(&all, HEADER_WORDS);
        if (start) memcpy(&header, start, sizeof header);
        if (header.mark != mark) return;

        const uint64_t *body = header.words > HEADER_WORDS ? take_words(&all, header.words - HEADER_WORDS) : NULL;
        flockfile(out);
        bool is_sound =
            body && (!header.is_whole || print_record(out, &header, (reader){body, all.at, NULL, 0}, complaint));
        funlockfile(out);
        if (is_sound) continue;
        *complaint->text = '\0';
        hd_message_append(complaint, "some of printf's output was overwritten; look for a store out of bounds");
        return;
    }
}
