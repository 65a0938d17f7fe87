// Integers of every width, and the structs and vectors that compilers turn into them.
#include "same_as_host.h"

typedef unsigned __int128 wide;

static wide awkward_wide(size_t i, unsigned salt) {
    return ((wide)awkward_bits(i, salt) << 64 | awkward_bits(i, salt + 100)) >> (i % 3 ? 0 : i % 128);
}

static uint64_t mix_wide(uint64_t sum, wide value) { return mix(mix(sum, (uint64_t)value), (uint64_t)(value >> 64)); }

static int64_t arithmetic_in_128_bits(size_t i) {
    wide a = awkward_wide(i, 1), b = awkward_wide(i, 2);
    __int128 x = (__int128)a, y = (__int128)b;
    uint64_t sum = mix_wide(mix_wide(mix_wide(0, a + b), a - b), a * b);
    sum = mix_wide(mix_wide(mix_wide(sum, a << i % 128), a >> i % 128), (wide)(x >> i % 128));
    sum = mix_wide(mix_wide(mix_wide(sum, (wide)(x / 8)), (wide)(x % 16)), (wide)(x / -4) + a / 10);
    if (b) sum = mix_wide(mix_wide(sum, a / b), a % b);
    if (y && y != -1) sum = mix_wide(mix_wide(sum, (wide)(x / y)), (wide)(x % y));
    return (int64_t)mix(sum, (a < b) + 2 * (x < y) + 4 * (a == b) + 8 * (x >= 0));
}
SAME_AS_HOST(arithmetic_in_128_bits)

static int64_t floats_from_128_bits(size_t i) {
    wide a = awkward_wide(i, 3);
    __int128 half = (__int128)a / 2;
    float real = (float)(a >> 1), signed_real = (float)half;
    return (int64_t)mix_wide(mix_wide(0, (wide)real), (wide)(__int128)signed_real);
}
SAME_AS_HOST(floats_from_128_bits)

#define ODD_WIDTH(bits)                                                           \
    {                                                                             \
        unsigned _BitInt(bits) a = (unsigned _BitInt(bits))awkward_wide(i, bits), \
                               b = (unsigned _BitInt(bits))awkward_wide(i, 9);    \
        _BitInt(bits) x = (_BitInt(bits))a, y = (_BitInt(bits))b;                 \
        sum = mix_wide(mix_wide(sum, a * b + a), (wide)(x >> i % (bits)));        \
        if (y > 0) sum = mix_wide(mix_wide(sum, (wide)(x / y)), a % b);           \
        sum = mix(sum, (x < y) + 2 * (a < b));                                    \
    }

static int64_t odd_widths(size_t i) {
    uint64_t sum = 0;
    ODD_WIDTH(3) ODD_WIDTH(24) ODD_WIDTH(33) ODD_WIDTH(65) return (int64_t)sum;
}
SAME_AS_HOST(odd_widths)

// LLVM computes the sum at once, in 65 bits.
static int64_t closed_form_loops(size_t i) {
    uint64_t sum = 0;
    for (uint64_t k = 0; k < i * 1000; k++) sum += k * k + k;
    return (int64_t)sum;
}
SAME_AS_HOST(closed_form_loops)

#define OVERFLOWS(type)                                                                                            \
    {                                                                                                              \
        type a = (type)awkward_bits(i, 4), b = (type)awkward_bits(i, 5), results[3];                               \
        sum = mix(sum, __builtin_add_overflow(a, b, &results[0]) + 2 * __builtin_sub_overflow(a, b, &results[1]) + \
                           4 * __builtin_mul_overflow(a, b, &results[2]));                                         \
        for (int k = 0; k < 3; k++) sum = mix(sum, (uint64_t)results[k]);                                          \
        sum = mix(mix(sum, (uint64_t)__builtin_elementwise_add_sat(a, b)),                                         \
                  (uint64_t)__builtin_elementwise_sub_sat(a, b));                                                  \
    }

// NOLINTBEGIN(bugprone-signed-char-misuse,readability-function-cognitive-complexity)
static int64_t overflow_builtins(size_t i) {
    uint64_t sum = 0;
    OVERFLOWS(int8_t)
    OVERFLOWS(uint16_t)
    OVERFLOWS(int32_t)
    OVERFLOWS(uint32_t) OVERFLOWS(int64_t) OVERFLOWS(uint64_t) uint64_t a = awkward_bits(i, 6), total = a + sum;
    return (int64_t)mix(total, total < a); // a carry, as people write it
}
// NOLINTEND(bugprone-signed-char-misuse,readability-function-cognitive-complexity)
SAME_AS_HOST(overflow_builtins)

static int64_t bit_builtins(size_t i) {
    uint64_t a = awkward_bits(i, 7), sum = mix(__builtin_bswap64(a), __builtin_bitreverse64(a));
    uint32_t b = (uint32_t)a;
    uint8_t c = (uint8_t)a;
    sum = mix(mix(mix(sum, __builtin_bswap16((uint16_t)a)), __builtin_bitreverse8(c)), __builtin_bswap32(b));
    sum = mix(mix(sum, __builtin_rotateleft64(a, i)), __builtin_rotateright8(c, (uint8_t)i));
    int counts[] = {__builtin_clzg(a, 64),
                    __builtin_ctzg(a, 64),
                    __builtin_clzg(c, 8),
                    __builtin_ctzg(c, 8),
                    __builtin_ffs((int)b),
                    __builtin_parity(b),
                    __builtin_clrsb((int)b),
                    __builtin_popcountg(awkward_wide(i, 8)),
                    __builtin_clzg(awkward_wide(i, 8), 128)};
    for (size_t k = 0; k < COUNT_OF(counts); k++) sum = mix(sum, (uint64_t)counts[k]);
    return (int64_t)sum;
}
SAME_AS_HOST(bit_builtins)

typedef int32_t four_ints __attribute__((vector_size(16)));
typedef uint8_t many_bytes __attribute__((vector_size(32)));
typedef float three_floats __attribute__((ext_vector_type(3)));

static int64_t vector_types(size_t i) {
    uint64_t words[4] = {awkward_bits(i, 1), awkward_bits(i, 2), awkward_bits(i, 3), i};
    many_bytes bytes;
    memcpy(&bytes, words, sizeof bytes);
    bytes = bytes * 3 + (bytes >> 2);
    bytes[i % 32] ^= 0x55;
    four_ints ints =
        (four_ints)__builtin_shufflevector(bytes, bytes, 0, 31, 2, 29, 4, 27, 6, 25, 8, 23, 10, 21, 12, 19, 14, 17);
    ints = (ints >> 8) & (ints > 0);
    three_floats reals = (three_floats){(float)ints[0], (float)ints[1], (float)ints[2]}.zxy * 0.25F;
    return (int64_t)mix(mix(__builtin_reduce_max(bytes), (uint32_t)ints[i % 4]), (uint64_t)(reals.x + reals.z));
}
SAME_AS_HOST(vector_types)

typedef struct ring {
    const struct ring *next;
    __int128 value;
} ring;

static const ring rings[3] = {{&rings[1], -5}, {&rings[2], (__int128)7 << 80}, {&rings[0], 11}};
static const void *const itself = &itself;
static const ring ping, pong = {&ping, 1}, ping = {&pong, 2};
_Alignas(64) static const uint16_t aligned_table[3] = {1, 2, 3};

static int64_t constants_that_point_to_each_other(size_t i) {
    const ring *at = i % 2 ? rings : &ping;
    const void *const *volatile pointer = &itself;
    if (*pointer != pointer) return -1;
    for (size_t step = 0; step < i % 7; step++) at = at->next;
    const uint16_t *volatile hidden = &aligned_table[i % 3];
    return (int64_t)mix_wide((uintptr_t)hidden % 64 + *hidden, (wide)at->value);
}
SAME_AS_HOST(constants_that_point_to_each_other)

typedef struct {
    uint8_t r, g, b;
} pixel;

typedef struct __attribute__((packed)) {
    unsigned low : 5;
    int middle : 19;
    uint64_t high : 48;
} fields;

typedef struct __attribute__((packed)) {
    char tag;
    int32_t value;
    int16_t extra;
} record;

__attribute__((noinline)) static pixel turn(pixel in) { return (pixel){in.b, in.r, in.g}; }

static void change(size_t i, pixel *pixels, fields *bits, record *records) {
    pixels[i] = turn(pixels[i]);
    bits[i].middle = bits[i].middle / 3 - (int)bits[i].low;
    bits[i].high += i;
    records[i] = (record){(char)records[i].extra, records[i].value ^ 0x7f00ff, (int16_t)i};
}

// Every other element, so that a store that is too wide harms one that must stay.
HD_KERNEL static void change_every_other(pixel *pixels, fields *bits, record *records) {
    change(2 * hd_global_id(0), pixels, bits, records);
}

TEST(odd_sized_structs_leave_their_neighbours_alone) {
    enum { ELEMENTS = 1000 };
    typedef struct {
        pixel pixels[ELEMENTS];
        fields bits[ELEMENTS];
        record records[ELEMENTS];
    } arrays;
    arrays expected, *found = allocate_zeros(HD_SHARED, sizeof *found);
    for (size_t i = 0; i < sizeof *found; i++) ((uint8_t *)found)[i] = (uint8_t)random_bits();
    expected = *found;
    for (size_t i = 0; i < ELEMENTS; i += 2) change(i, expected.pixels, expected.bits, expected.records);
    hd_launch(queue, hd_range(ELEMENTS / 2), change_every_other, found->pixels, found->bits, found->records);
    assert_ok(hd_wait(queue));
    assert_memory_equal(found, &expected, sizeof expected);
}

HD_KERNEL static void negate_shorts(const int16_t *in, int32_t *out) {
    size_t i = hd_global_id(0);
    out[2 * i] = (int16_t)(0U - (uint16_t)in[i]);
    out[2 * i + 1] = (int16_t)abs(in[i]) >> 8;
}

TEST(the_least_short_is_its_own_negation) {
    static const int16_t values[] = {INT16_MIN, -300, INT16_MAX};
    static const int32_t expected[] = {INT16_MIN, -128, 300, 1, -INT16_MAX, 127};
    int32_t *out = allocate_zeros(HD_SHARED, sizeof expected);
    int16_t *in = memcpy(allocate_zeros(HD_SHARED, sizeof values), values, sizeof values);
    hd_launch(queue, hd_range(COUNT_OF(values)), negate_shorts, in, out);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, expected, sizeof expected);
}

typedef struct __attribute__((packed)) {
    uint32_t low_word;
    uint16_t low_half;
    float unaligned;
} pieces;

HD_KERNEL static void store_pieces(pieces *out, uint32_t *word, int count) {
    double real = count / 7.0;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    *out = (pieces){(uint32_t)bits, (uint16_t)bits, (float)count};
    *word = (uint32_t)bits;
}

TEST(the_low_bits_of_a_float_are_stored_as_bits) {
    static const pieces expected = {0x92492492, 0x2492, 64};
    pieces *out = allocate_zeros(HD_SHARED, sizeof *out);
    uint32_t *word = allocate_zeros(HD_SHARED, sizeof *word);
    hd_launch(queue, hd_range(1), store_pieces, out, word, 64);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, &expected, sizeof expected);
    assert_int_equal(*word, expected.low_word);
}

// A count's upper half decides too.
static int64_t guarded_shifts(size_t i) {
    uint64_t word = awkward_bits(i, 1), count = (uint64_t)(i % 3) << 32 | i % 70;
    uint64_t sum = mix(count < 64 ? word << count : 0, count > 63 ? 0 : word >> count);
    return (int64_t)mix(mix(sum, count < 32 ? (uint32_t)word << count : 0), count < 32 ? (uint32_t)word >> count : 0);
}
SAME_AS_HOST(guarded_shifts)

static int64_t floats_as_one_bit(size_t i) { return (unsigned _BitInt(1))((float)(i % 8) / 4); }
SAME_AS_HOST(floats_as_one_bit)
