// A kernel's stray store may land among printf's records. The host must neither crash nor read past them.
#include "../testing.h"

#include "image/messages.h"
#include "runtime/print.h"
#include "text/conversion.h"

#include <stdlib.h>
#include <string.h>

enum { MARK = 0x5eed1e55, MOST_WORDS = 256 };

typedef struct {
    uint64_t words[MOST_WORDS];
    size_t count;
} records;

static void put_text(records *to, const char *text) {
    memcpy(to->words + to->count, text, strlen(text));
    to->count += hd_text_words(strlen(text));
}

// As a kernel writes printf(format, 5, "text", 0.5).
static void put_record(records *to, const char *format, bool is_whole) {
    size_t start = to->count;
    to->count += sizeof(hd_print_record) / 8;
    put_text(to, format);
    const uint64_t kinds = HD_PRINT_INTEGER | HD_PRINT_TEXT << 8 | HD_PRINT_DOUBLE << 16;
    memcpy(to->words + to->count, (uint64_t[]){kinds, 5, 0x1000, 4}, 32);
    to->count += 4;
    put_text(to, "text");
    to->words[to->count++] = 0x3fe0000000000000;
    hd_print_record header = {MARK, (uint32_t)(to->count - start), (uint32_t)strlen(format), 3, is_whole};
    memcpy(to->words + start, &header, sizeof header);
}

static char printed[4096];
static hd_message complaint;

// From a block of just that size, where a sanitizer sees any overrun.
static void print(const records *from) {
    uint64_t *exact = memcpy(malloc(from->count * 8), from->words, from->count * 8);
    memset(printed, 0, sizeof printed);
    FILE *out = fmemopen(printed, sizeof printed - 1, "w");
    hd_print_records(out, exact, from->count, MARK, &complaint);
    fclose(out);
    free(exact);
}

TEST(an_unfinished_record_is_passed_over) {
    records made = {0};
    put_record(&made, "first %d %s %g|", true);
    put_record(&made, "second %d|", false);
    put_record(&made, "third %*s", true);
    print(&made);
    assert_string_equal(printed, "first 5 text 0.5|third  text");
    assert_string_equal(complaint.text, "");
}

TEST(a_record_that_overruns_is_reported) {
    records made = {0};
    put_record(&made, "first|", true);
    put_record(&made, "second|", true);
    made.count--;
    print(&made);
    assert_string_equal(printed, "first|");
    assert_contains(complaint.text, "overwritten");
}

TEST(damage_leaves_the_records_before_it) {
    for (int round = 0; round < 20000; round++) {
        records made = {0};
        put_record(&made, "%d %s %g|", true);
        size_t sound = made.count;
        for (int i = 0; i < 3; i++) put_record(&made, "%-3d [%.3s] %a\n", true);
        for (uint64_t left = 1 + random_below(4); left; left--) {
            size_t word = sound + random_below(made.count - sound);
            if (random_below(2))
                ((unsigned char *)&made.words[word])[random_below(8)] = (unsigned char)random_bits();
            else
                made.words[word] =
                    PICK(0, 1, UINT64_MAX, UINT64_MAX - 7, random_bits(), (size_t)random_below(40) << 32 | MARK);
        }
        made.count -= random_below(2) * random_below(made.count - sound);
        print(&made);
        assert_memory_equal(printed, "5 text 0.5|", 11);
    }
}

TEST(any_format_is_read_within_its_bounds) {
    static const char alphabet[] = "%%%%**..$-+ #0'129hlLjztwfdiusncpgxm\n\xff";
    for (int round = 0; round < 20000; round++) {
        char format[12] = "%";
        for (size_t i = 1, length = 1 + random_below(sizeof format - 1); i < length; i++) {
            format[i] = alphabet[random_below(sizeof alphabet - 1)];
            if (i > 3 && strspn(format + i - 3, "0129") == 4) format[i] = 'd'; // or the padding takes long
        }
        hd_conversion first = hd_read_conversion(format);
        assert_in_range(first.end - format, 1, strlen(format));
        if (first.kind <= HD_CONVERTS_TEXT)
            assert_int_equal(first.arguments, (first.width == HD_STAR) + (first.precision == HD_STAR) +
                                                  (first.kind != HD_CONVERTS_PERCENT));
        records made = {0};
        put_record(&made, format, true);
        put_record(&made, "|end", true);
        print(&made);
        assert_non_null(memmem(printed, sizeof printed, "|end", 4));
    }
}
