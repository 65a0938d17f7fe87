// What printf in a kernel prints, beside the host's.
#include "capture.h"
#include "fixture.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <wchar.h>

static char expected[1 << 17];
static size_t expected_length;

#define EXPECT(...) \
    (expected_length += (size_t)snprintf(expected + expected_length, sizeof expected - expected_length, __VA_ARGS__))

#define PRINTED_BY(...) (begin_capture(), hd_launch(queue, hd_range(1), __VA_ARGS__), wait_and_end_capture())

static captured wait_and_end_capture(void) {
    hd_status status = hd_wait(queue);
    captured seen = end_capture();
    assert_ok(status);
    return seen;
}

static void assert_as_expected(captured seen) {
    assert_true(expected_length < sizeof expected);
    expected_length = 0;
    assert_string_equal(seen.err, "");
    assert_string_equal(seen.out, expected);
}

#define NUMBERS(P)                                                                                                  \
    P("plain, 100%% \xc3\xa9\n");                                                                                   \
    P("%d %i %u %x %#X %#o [%+5d] [% -6d] [%06d] [%.8d]\n", i, i, i, i, i, i, i, i, i, i);                          \
    P("%hhd %hhu %hd %hx %c [%-3c] %lc\n", (signed char)i, (unsigned char)i, (short)i, (unsigned short)i, 'a', 'b', \
      (wint_t)'c');                                                                                                 \
    P("%ld %llu %zu %jd %td %" PRIx64 "\n", l, (unsigned long long)l, (size_t)l, (intmax_t)l, (ptrdiff_t)l, l);     \
    P("%f %.12e %G %a %#.0f [%+012.3lf] %F\n", f, f, f, f, f, d, d);                                                \
    P("%.17g %A [%*.*f] [%*d] %p %p\n", d, d, 12, 2, d, -13, i, p, NULL)

HD_KERNEL void print_numbers(int i, long l, float f, double d, void *p) { NUMBERS(printf); }

TEST(printf_prints_numbers_as_the_host_does) {
    static const struct {
        int i;
        float f;
        long l;
        double d;
    } rows[] = {{42, 0.1F, 1L << 40, 1.0 / 3},
                {INT_MIN, -0.0F, LONG_MIN, -1e300},
                {-1, 1e-42F, -1, 5e-324},
                {0, INFINITY, 0, -NAN}};
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        int i = rows[row].i;
        long l = rows[row].l;
        float f = rows[row].f;
        double d = rows[row].d;
        void *p = &l;
        NUMBERS(EXPECT);
        assert_as_expected(PRINTED_BY(print_numbers, i, l, f, d, p));
    }
}

static const char *const names[] = {"zero", "one", "exactly8", "a name of more than two words"};

HD_KERNEL void print_texts(const char *on_device, const char *unended, int length, const char *nothing, size_t name) {
    char on_stack[12];
    for (int i = 0; i < length; i++) on_stack[i] = (char)('a' + i);
    on_stack[length] = '\0';
    printf("%s|%-9s|%s|%s|%s\n", "literal", on_device, on_stack, names[name], "");
    printf("%.3s|%.*s|%.0s|%5.*s|\n", unended, length - 2, unended, unended + 3, -1, on_device);
    printf("%s|%.2s|%.6s\n", nothing, nothing, nothing);
    puts(on_stack);
    puts("%d");
    putchar(on_device[0]);
    putchar('\n');
}

// The emulator, and the sanitizers, catch a read past the block.
TEST(printf_prints_texts_from_any_memory) {
    char *on_device = allocate_zeros(HD_DEVICE, 8), *block = allocate_zeros(HD_DEVICE, 256);
    hd_copy(queue, on_device, "device", 7);
    hd_copy(queue, block + 253, "xyz", 3);
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        EXPECT("literal|device   |abcde|%s|\nxyz|xyz||device|\n(null)||(null)\nabcde\n%%d\nd\n", names[name]);
        assert_as_expected(PRINTED_BY(print_texts, on_device, block + 253, 5, NULL, name));
    }
}

__attribute__((noinline)) static void say(const char *format, const char *text, int number) {
    // NOLINTNEXTLINE(clang-analyzer-nullability.NullPassedToNonnull): a kernel prints nothing for NULL
    printf(format, text, number);
}

HD_KERNEL void print_chosen_formats(int choice, const char *stray, const char *nothing) {
    printf(choice ? "%s is %d\n" : "%.1s was %x\n", "it", 26);
    say("%s=%d\n", "helper", choice);
    say("%p %d\n", stray, choice);
    say(nothing, "unused", 0);
}

TEST(a_format_need_not_be_a_literal) {
    EXPECT("it is 26\nhelper=1\n0x8 1\n");
    assert_as_expected(PRINTED_BY(print_chosen_formats, 1, (char *)8, NULL));
    EXPECT("i was 1a\nhelper=0\n0x8 0\n");
    assert_as_expected(PRINTED_BY(print_chosen_formats, 0, (char *)8, NULL));
}

HD_KERNEL void print_mismatches(const char *format) { printf(format, 7, 2.5, "text"); }

// NOLINTBEGIN(clang-diagnostic-format,clang-diagnostic-format-insufficient-args)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat"
HD_KERNEL void print_literal_mismatches(int number) { printf("%s %f %d %d\n", number, number, number); }
#pragma GCC diagnostic pop
// NOLINTEND(clang-diagnostic-format,clang-diagnostic-format-insufficient-args)

TEST(a_conversion_that_cannot_be_printed_is_left_and_explained) {
    static const char *const rows[][3] = {
        {"%s %g %s", "%s 2.5 text", "'%s' of \"%s %g %s\" as it is written: its argument is missing or has another"},
        {"%d %d %f", "7 %d %f", "'%d'"},
        {"%d %g %s %s", "7 2.5 text %s", "missing"},
        {"%d %*s", "7 %*s", "'*' has no argument of type int"},
        {"%n%g %s", "%n2.5 text", "cannot have its length"},
        {"%d %Lf %s", "7 %Lf text", "long double"},
        {"%d %g %ls", "7 2.5 %ls", "wide strings"},
        {"%2$g %d", "%2$g 7", "do not number"},
        {"%-5-d %*.*.s %s", "%-5-d %*.*.s %s", "'%-5-d'"},
        {"%d%", "7%", "write %% for a percent sign"},
        {"%m %99999999999d %g", "%m %99999999999d 2.5", "'%m'"},
    };
    char *format = allocate_zeros(HD_SHARED, 64);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        snprintf(format, 64, "%s", rows[row][0]);
        captured seen = PRINTED_BY(print_mismatches, format);
        assert_string_equal(seen.out, rows[row][1]);
        assert_contains(seen.err, rows[row][2]);
    }
    assert_string_equal(PRINTED_BY(print_literal_mismatches, 42).out, "%s %f 42 %d\n");
}

enum { AN_INT, A_LONG, A_DOUBLE, A_FLOAT, A_TEXT, A_POINTER, VALUE_KINDS };

// A conversion with both amounts given by '*' or by neither, and then a text.
typedef struct {
    char format[64], text[24];
    int kind, has_stars, width, precision;
    union {
        int64_t bits;
        double wide;
        float narrow;
        void *pointer;
    };
} random_call;

#define WITH_STARS(P, c, value) \
    ((c)->has_stars ? P((c)->format, (c)->width, (c)->precision, value, (c)->text) : P((c)->format, value, (c)->text))

#define MAKE_CALL(P, c)                                   \
    switch ((c)->kind) {                                  \
    case AN_INT: WITH_STARS(P, c, (int)(c)->bits); break; \
    case A_LONG: WITH_STARS(P, c, (c)->bits); break;      \
    case A_DOUBLE: WITH_STARS(P, c, (c)->wide); break;    \
    case A_FLOAT: WITH_STARS(P, c, (c)->narrow); break;   \
    case A_TEXT: WITH_STARS(P, c, (c)->text); break;      \
    default: WITH_STARS(P, c, (c)->pointer);              \
    }

HD_KERNEL void make_calls(const random_call *calls, size_t count) {
    for (const random_call *c = calls; c < calls + count; c++) MAKE_CALL(printf, c)
}

static const char *pick_word(const char *const *words) {
    size_t count = 1;
    while (words[count]) count++;
    return words[random_below(count)];
}

static void make_random(random_call *c) {
    static const char *const endings[VALUE_KINDS][16] = {
        [AN_INT] = {"d", "i", "u", "x", "X", "o", "hd", "hu", "hhd", "hhx", "hho"},
        [A_LONG] = {"ld", "lu", "lld", "llx", "zu", "zd", "jd", "jo", "td", "tX"},
        [A_DOUBLE] = {"f", "F", "e", "E", "g", "G", "a", "A", "lf", "lg"},
        [A_FLOAT] = {"f", "e", "g", "a"},
        [A_TEXT] = {"s"},
        [A_POINTER] = {"p"}};
    c->kind = (int)random_below(VALUE_KINDS);
    c->has_stars = !random_below(3);
    c->width = (int)random_below(50) - 25;
    c->precision = (int)random_below(25) - 5;
    c->bits = (int64_t)random_bits() >> PICK(0, 0, 31, 56, 63);
    for (size_t i = random_below(sizeof c->text); i-- > 0;) c->text[i] = (char)(1 + random_below(255));

    char *end = stpcpy(c->format, pick_word((const char *[]){"%", "%%%", "x = %", "seven b%", NULL}));
    for (uint64_t left = PICK(0, 0, 1, 2, 9); left; left--) *end++ = "-+ #0'"[random_below(6)];
    if (c->has_stars) end = stpcpy(end, "*.*");
    if (!c->has_stars && random_below(2)) end += sprintf(end, "%d", 1 + (int)random_below(30));
    if (!c->has_stars && random_below(2)) end += sprintf(end, ".%.0d", (int)random_below(20));
    sprintf(end, "%s|%s\n", pick_word(endings[c->kind]), pick_word((const char *[]){"%s", "%.9s", "%-12s", NULL}));
}

TEST(random_formats_print_as_on_the_host) {
    enum { CALLS = 400 };
    random_call *calls = allocate_zeros(HD_SHARED, CALLS * sizeof *calls);
    for (random_call *c = calls; c < calls + CALLS; c++) {
        make_random(c);
        MAKE_CALL(EXPECT, c)
    }
    assert_as_expected(PRINTED_BY(make_calls, calls, CALLS));
}
