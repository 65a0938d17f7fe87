// Integer division whose operands a compiler can see to be narrow, at the values where a shortcut goes wrong.
#include "fixture.h"

enum { COUNT = 1 << 16 };

typedef int32_t four_ints __attribute__((vector_size(16)));

#define BITS(value, count) ((value) & ((1U << (count)) - 1))

// X(name, expression of the 64-bit a and b). b is odd and positive, or -1.
// clang-format off
#define DIVISIONS(X)                                                            \
    X(signed_bytes,     (int8_t)a / (int8_t)b)                                  \
    X(signed_shorts,    (int16_t)a / (int16_t)b)                                \
    X(ints_as_longs,    (int64_t)(int32_t)a / (int32_t)b)                       \
    X(23_bits,          BITS((uint32_t)a, 23) / BITS((uint32_t)b, 23))          \
    X(24_bits,          BITS((uint32_t)a, 24) / BITS((uint32_t)b, 24))          \
    X(24_bits_for_rest, BITS((uint32_t)a, 24) % BITS((uint32_t)b, 24))          \
    X(24_signed_bits,   ((int32_t)((uint32_t)a << 8) >> 8) / ((int32_t)((uint32_t)b << 8) >> 8)) \
    X(24_bits_of_longs, (int64_t)(a << 40) / (1LL << 40) / ((int64_t)(b << 40) >> 40))  \
    X(vectors,          divide_vectors(a, b))
// clang-format on

static int64_t divide_vectors(uint64_t a, uint64_t b) {
    four_ints quotients = (four_ints){(int8_t)a, (int8_t)(a >> 8), 1, 2} / (four_ints){(int8_t)b, (int8_t)b, 1, 1};
    return 1000 * quotients[0] + quotients[1];
}

// The least number of each width over -1, and then numbers just below a multiple of the divisor.
static void draw(size_t i, uint64_t *a, uint64_t *b) {
    *b = i < 32 ? UINT64_MAX : 3 + 2 * random_below(PICK(50, 5000, 1 << 21));
    *a = i < 32 ? -((uint64_t)1 << i) : (0xffffffU >> i % 2) / *b * *b - 1;
}

static void check_division(void (*kernel)(const uint64_t *, int64_t *), int64_t (*divide)(uint64_t, uint64_t)) {
    uint64_t *in = allocate_zeros(HD_SHARED, 2 * sizeof *in * COUNT);
    int64_t *out = allocate_zeros(HD_SHARED, COUNT * sizeof *out);
    for (size_t i = 0; i < COUNT; i++) draw(i, &in[2 * i], &in[2 * i + 1]);
    hd_launch(queue, hd_range(COUNT), kernel, in, out);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++, in += 2)
        if (out[i] != divide(in[0], in[1]))
            fail_msg("%#lx and %#lx give %ld, not %ld", in[0], in[1], out[i], divide(in[0], in[1]));
}

#define DEFINE(name, expression)                                                     \
    static int64_t division_of_##name(uint64_t a, uint64_t b) { return expression; } \
    HD_KERNEL static void divide_##name##_each(const uint64_t *in, int64_t *out) {   \
        size_t i = hd_global_id(0);                                                  \
        out[i] = division_of_##name(in[2 * i], in[2 * i + 1]);                       \
    }                                                                                \
    TEST(divides_##name) { check_division(divide_##name##_each, division_of_##name); }
DIVISIONS(DEFINE)
