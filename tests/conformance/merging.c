// The compiler merges and vectorises items. Whatever a kernel's shape, sizes and alignments, all of memory must end
// up as if the items had run one by one.
#include "fixture.h"

enum { ARRAY_BYTES = 12 << 20, MARGIN = 1 << 20, ARENA_BYTES = 3 * ARRAY_BYTES + MARGIN, ROUNDS = 10 };

typedef struct {
    uint8_t r, g, b;
} pixel;
typedef struct {
    double re, im;
} pair;

// Where `a` and `b` may lie. Each item's own accesses must keep their order.
typedef enum { APART, MAYBE_IN_PLACE } aliasing;

static void add_into(uint32_t *restrict to, const uint32_t *restrict from) { *to = *to * 3 + *from; }

// `restrict` holds within each call, and not between them.
static void add_and_swap(uint32_t **p, uint32_t **q) {
    uint32_t *first = *p;
    add_into(first, *q);
    *p = *q, *q = first;
}

// X(name, type read, type written, elements per item, aliasing, body). i is the flat index, and w the row's pitch.
// clang-format off
#define SHAPES(X) \
    X(bytes, uint8_t, uint8_t, 1, MAYBE_IN_PLACE, c[i] = (uint8_t)(a[i] * 3 + b[i])) \
    X(shorts, int16_t, int16_t, 1, MAYBE_IN_PLACE, c[i] = a[i] > b[i] ? a[i] : b[i]) \
    X(floats, float, float, 1, MAYBE_IN_PLACE, c[i] = a[i] + 2 * b[i]) \
    X(doubles, double, double, 1, MAYBE_IN_PLACE, c[i] += a[i] * 0.5 - b[i]) \
    X(widening, uint8_t, float, 1, APART, c[i] = a[i] * 0.25F + b[i]) \
    X(narrowing, uint64_t, uint8_t, 1, APART, c[i] = (uint8_t)(a[i] >> 9 ^ b[i])) \
    X(from_index, uint8_t, uint32_t, 1, APART, c[i] = (uint32_t)(x * 7 + y)) \
    X(two_outputs, uint32_t, uint32_t, 1, MAYBE_IN_PLACE, c[i] = a[i] + 1; b[i] = a[i] * 5) \
    X(read_after_write, uint32_t, uint32_t, 1, MAYBE_IN_PLACE, c[i] = b[i] ^ 9; c[i] += a[i]) \
    X(interleaved, uint32_t, uint32_t, 2, MAYBE_IN_PLACE, c[2 * i + 1] = a[2 * i]; c[2 * i] = a[2 * i + 1] + 1) \
    X(interleaved_stores, uint32_t, uint32_t, 2, MAYBE_IN_PLACE, c[2 * i] = 1; b[2 * i] = (uint32_t)i; c[2 * i + 1] = 3) \
    X(stencil, uint32_t, uint32_t, 1, APART, c[i] = (a + i)[-1] + 2 * a[i] + a[i + 1] + *(b + i - w % 4096) + b[i + 2]) \
    X(interior, float, float, 1, APART, c[i + 1] = a[i] + a[i + 1] + a[i + 2]) \
    X(guarded, uint16_t, uint16_t, 1, APART, if (x > 2 && x + 5 < width && y != 1) c[i] = a[i - 1]) \
    X(chequered, uint32_t, uint32_t, 1, MAYBE_IN_PLACE, if ((x + y) % 2) c[i] = a[i]) \
    X(by_value, uint8_t, uint8_t, 1, MAYBE_IN_PLACE, if (a[i] & 1) c[i] = b[i]) \
    X(int_index, float, float, 1, APART, int k = (int)y * (int)w + (int)x; c[k] = a[k - 1] + b[k + 1]) \
    X(unsigned_index, uint8_t, uint8_t, 1, APART, unsigned k = (unsigned)i; if (k) c[k] = a[k - 1]) \
    X(short_index, uint32_t, uint32_t, 1, APART, c[i] = a[(uint16_t)(i + 7)] + b[(uint8_t)x]) \
    X(reversed, uint16_t, uint16_t, 1, APART, c[i] = a[y * w + width - 1 - x]) \
    X(periodic, float, float, 1, APART, c[i] = a[(y + 1) % height * w + x] + b[y * w + (x + 1) % width]) \
    X(gathered, uint16_t, uint16_t, 1, APART, c[i] = a[b[i]]) \
    X(broadcast, uint32_t, uint32_t, 1, APART, c[i] = a[y] + b[x]) \
    X(transposed, uint32_t, uint32_t, 1, APART, c[x * height + y] = a[i]) \
    X(scattered, uint8_t, uint8_t, 1, APART, c[i * (w != 0)] = a[i]) \
    X(pixels, pixel, pixel, 1, MAYBE_IN_PLACE, c[i].r = a[i].b; c[i].g = b[i].g / 2; c[i].b = a[i].r) \
    X(grey, pixel, uint8_t, 1, APART, c[i] = (uint8_t)((a[i].r + 2 * a[i].g + a[i].b) / 4)) \
    X(pairs, pair, pair, 1, MAYBE_IN_PLACE, c[i].re = a[i].re - b[i].im; c[i].im = a[i].re + b[i].re) \
    X(whole_pairs, pair, pair, 1, MAYBE_IN_PLACE, c[i] = a[i]) \
    X(own_array, uint32_t, uint32_t, 1, APART, uint32_t u[4] = {0}; u[a[i] % 4] = b[i]; c[i] = u[i % 4]) \
    X(own_loop, uint8_t, uint32_t, 1, APART, uint32_t s = 0; for (int k = 0; k < a[i] % 4; k++) s += b[i + k]; c[i] = s) \
    X(branches, uint16_t, uint16_t, 1, MAYBE_IN_PLACE, if (a[i] & 1 && b[i] & 2) c[i] = a[i]; else if (b[i] & 7) c[i] = 999 / (b[i] & 7)) \
    X(by_mode, uint8_t, uint8_t, 1, MAYBE_IN_PLACE, if (w % 2) c[i] = a[i]; else b[i] = a[i] + 1) \
    X(window, uint8_t, uint8_t, 1, APART, unsigned s = 0; for (size_t k = 0; k < w % 5; k++) s += a[i + k]; c[i] = (uint8_t)(s / 4)) \
    X(clipped_window, float, float, 1, APART, float s = 0; for (long k = -2; k < (long)(w % 4); k++) if (x + k < width) s += a[i + k] * b[k]; c[i] = s) \
    X(int_window, double, double, 1, APART, double s = 0; for (int k = 0; k <= (int)(w % 3); k++) s += a[k * 9 + (int)i]; c[i] = s) \
    X(walk, uint32_t, uint32_t, 1, APART, for (uint32_t *p = a + i, k = 0; k < w % 3; k++, p += w % 64) if (*p & 1) c[i] += *p) \
    X(swapping, uint32_t, uint32_t, 1, APART, uint32_t *p = a + i, *q = c + i; for (size_t k = 0; k < 9 + w % 2; k++) add_and_swap(&p, &q))
// clang-format on

typedef struct {
    size_t a, b, c; // in the arena
    size_t width, height, pitch;
} trial;

typedef struct {
    void *a, *b, *c;
    size_t width, height, pitch;
} operands;

static operands place(char *arena, trial t) {
    return (operands){arena + t.a, arena + t.b, arena + t.c, t.width, t.height, t.pitch};
}

#define DEFINE(name, in, out, elements, aliases, ...)                                                          \
    static void name##_item(operands on, size_t x, size_t y) {                                                 \
        __attribute__((unused)) in *a = on.a, *b = on.b;                                                       \
        __attribute__((unused)) size_t w = on.pitch, width = on.width, height = on.height, i = y * w + x;      \
        out *c = on.c;                                                                                         \
        __VA_ARGS__;                                                                                           \
    }                                                                                                          \
    HD_KERNEL static void name##_kernel(operands on) { name##_item(on, hd_global_id(0), hd_global_id(1)); }    \
    TEST(merges_##name) {                                                                                      \
        check_shape(&(shape){name##_kernel, name##_item, sizeof(in), sizeof(out), _Alignof(in), _Alignof(out), \
                             elements, aliases});                                                              \
    }

typedef struct {
    void (*kernel)(operands);
    void (*item)(operands, size_t, size_t);
    size_t in_bytes, out_bytes, in_alignment, out_alignment, elements;
    aliasing aliases;
} shape;

// Even rounds are large enough for the wide entry points on a real device. The first is aligned as real programs are.
static trial draw_trial(const shape *of, int round) {
    size_t item_bytes = of->elements * (of->in_bytes > of->out_bytes ? of->in_bytes : of->out_bytes);
    size_t items =
        round % 2 ? 1 + random_below(40000) : (round == 2 ? 5 << 20 : 1 << 20) / item_bytes + random_below(4096);
    trial t = {.width = round < 4 ? items : PICK(3, 127, 512, 1021, 2048, 4099)};
    t.pitch = t.width + (round < 4 ? 0 : PICK(0, 0, 1, 16));
    t.height = items / t.pitch ? items / t.pitch : 1;

    size_t common = round ? random_below(64) : 0;
    bool in_step = round < 3 || random_below(2);
    t.a = MARGIN + (in_step ? common : random_below(64)) * of->in_alignment;
    t.b = MARGIN + ARRAY_BYTES + (in_step ? common : random_below(64)) * of->in_alignment;
    t.c = MARGIN + (size_t)2 * ARRAY_BYTES + common * of->out_alignment;
    if (of->aliases == MAYBE_IN_PLACE && round % 3 == 0) t.a = t.c;
    if (of->aliases == MAYBE_IN_PLACE && round % 4 == 1) t.b = t.c;
    return t;
}

// As floating-point numbers these bytes are small and finite, so that no NaN's payload comes into it.
static const char *initial_bytes(void) {
    static uint64_t words[ARENA_BYTES / 8];
    if (!words[0])
        for (size_t i = 0; i < COUNT_OF(words); i++)
            words[i] = (random_bits() & 0x3f3f3f3f3f3f3f3fU) | 0x2000000020000000U;
    return (const char *)words;
}

static void check_shape(const shape *of) {
    static _Alignas(256) char expected[ARENA_BYTES], found[ARENA_BYTES];
    char *arena = hd_alloc(queue, HD_DEVICE, ARENA_BYTES);
    memcpy(expected, initial_bytes(), ARENA_BYTES);
    hd_copy(queue, arena, expected, ARENA_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        trial t = draw_trial(of, round);
        hd_launch(queue, hd_range(t.width, t.height), of->kernel, place(arena, t));
        hd_copy(queue, found, arena, ARENA_BYTES);
        for (size_t y = 0; y < t.height; y++)
            for (size_t x = 0; x < t.width; x++) of->item(place(expected, t), x, y);
        assert_ok(hd_wait(queue));
        if (memcmp(found, expected, ARENA_BYTES) == 0) continue;
        size_t at = 0;
        while (found[at] == expected[at]) at++;
        fail_msg("byte %zu is wrong after %zu x %zu items of pitch %zu, with a = %zu, b = %zu, c = %zu", at, t.width,
                 t.height, t.pitch, t.a, t.b, t.c);
    }
    hd_free(queue, arena);
}

SHAPES(DEFINE)

// Here a 32-bit index really wraps inside a pack, and both halves are in bounds.
HD_KERNEL static void read_across_wrap(const uint8_t *from, uint8_t *to, uint32_t start, size_t rounds) {
    (void)rounds;
    to[hd_global_id(0)] = from[(uint32_t)(start + hd_global_id(0))];
}

HD_KERNEL static void loop_across_wrap(const uint8_t *from, uint8_t *to, uint32_t start, size_t rounds) {
    uint8_t sum = 0;
    for (size_t k = 0; k < rounds; k++) sum += (from + k)[(uint32_t)(start + hd_global_id(0))];
    to[hd_global_id(0)] = sum;
}

TEST(an_index_that_wraps_at_32_bits) {
    if (!runs_large_tests()) skip();
    enum { BEFORE = (1 << 21) + 16, AFTER = 3 << 20 };
    const char *pattern = initial_bytes();
    uint8_t *from = hd_alloc(queue, HD_DEVICE, (size_t)1 << 32), *to = allocate_zeros(HD_SHARED, BEFORE + AFTER + 16);
    assert_non_null(from);
    for (uint32_t turn = 0; turn < 4; turn++) {
        uint32_t shift = turn % 2 * 7, start = -(uint32_t)(BEFORE - shift);
        hd_copy(queue, from + start, pattern, BEFORE - shift);
        hd_copy(queue, from, pattern + BEFORE - shift, AFTER);
        hd_launch(queue, hd_range(BEFORE - shift + AFTER), turn < 2 ? read_across_wrap : loop_across_wrap, from,
                  to + shift, start, 1);
        assert_ok(hd_wait(queue));
        assert_int_equal(memcmp(to + shift, pattern, BEFORE - shift + AFTER), 0);
    }
    hd_free(queue, from);
}
