// The sorts against a serial stable sort that compares keys as numbers.
#include "algorithm/sort/radix/radix.h"
#include "arrays.h"

#include <math.h>

static const hd_element_ key_types[] = {HD_U8_,  HD_U16_, HD_U32_, HD_U64_, HD_I8_,  HD_I16_,
                                        HD_I32_, HD_I64_, HD_F16_, HD_F32_, HD_F64_, HD_BOOL_};

static size_t bytes_of(hd_element_ type) { return type & 0xff; }

static double half_number(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static long double number_at(const void *keys, hd_element_ type, size_t i) {
    switch (type) {
    case HD_U16_: return ((const uint16_t *)keys)[i];
    case HD_U32_: return ((const uint32_t *)keys)[i];
    case HD_U64_: return ((const uint64_t *)keys)[i];
    case HD_I8_: return ((const int8_t *)keys)[i];
    case HD_I16_: return ((const int16_t *)keys)[i];
    case HD_I32_: return ((const int32_t *)keys)[i];
    case HD_I64_: return ((const int64_t *)keys)[i];
    case HD_F16_: return half_number(((const uint16_t *)keys)[i]);
    case HD_F32_: return ((const float *)keys)[i];
    case HD_F64_: return ((const double *)keys)[i];
    default: return ((const uint8_t *)keys)[i];
    }
}

typedef struct {
    long double number;
    size_t index;
    bool is_nan;
} entry;

static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->is_nan != b->is_nan) return a->is_nan - b->is_nan;
    if (!a->is_nan && a->number != b->number) return a->number < b->number ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static entry *sort_serially(const void *keys, hd_element_ type, size_t count) {
    entry *order = malloc((count + 1) * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        long double number = number_at(keys, type, i);
        order[i] = (entry){number, i, isnan(number)};
    }
    qsort(order, count, sizeof *order, compare_entries);
    return order;
}

static char *in_order(const char *items, size_t item_bytes, const entry *order, size_t count) {
    char *moved = malloc(count * item_bytes + 1);
    for (size_t i = 0; i < count; i++) memcpy(moved + i * item_bytes, items + order[i].index * item_bytes, item_bytes);
    return moved;
}

typedef enum {
    RANDOM,
    RISING,
    FALLING,
    EQUAL,
    FEW,
    SOME_BITS,
    SKEWED,
    OUTLIERS,
    EXTREMES,
    TEETH,
    FINITE,
    ZEROS,
    PATTERNS
} pattern;

// Of each sign: zero, the least subnormal, the greatest number, infinity, and two NaNs.
static uint64_t extreme_bits(size_t bytes) {
    static const uint64_t infinities[] = {[1] = 0x78, [2] = 0x7c00, [4] = 0x7f800000, [8] = 0x7ff0000000000000};
    uint64_t sign = (uint64_t)1 << (8 * bytes - 1), infinity = infinities[bytes];
    return PICK(0, sign) | PICK(0, 1, infinity - 1, infinity, infinity + 1, sign - 1);
}

static uint64_t key_bits(pattern shape, const uint64_t constants[16], size_t bytes, size_t i) {
    switch (shape) {
    case RISING: return constants[0] + i;
    case FALLING: return constants[0] - i;
    case EQUAL: return constants[0];
    case FEW: return constants[random_below(16)];
    case SOME_BITS: return (random_bits() & constants[0] & constants[1] & constants[2]) ^ constants[3];
    case SKEWED: return random_bits() >> (64 - 8 * bytes) >> random_below(8 * bytes);
    case OUTLIERS: return random_below(500) ? constants[0] : constants[0] ^ (uint64_t)1 << random_below(8 * bytes);
    case EXTREMES: return random_below(8) ? extreme_bits(bytes) : random_bits();
    case TEETH: return i % 8192;
    case FINITE: return random_bits() & ~((uint64_t)1 << (8 * bytes - 3));
    case ZEROS: return random_below(40) ? key_bits(FINITE, constants, bytes, i) : random_below(2) << (8 * bytes - 1);
    default: return random_bits();
    }
}

static char *make_keys(hd_element_ type, pattern shape, size_t count) {
    size_t bytes = bytes_of(type);
    uint64_t *constants = random_bytes(16 * sizeof *constants);
    char *keys = malloc(count * bytes + 1);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = key_bits(shape, constants, bytes, i) & (type == HD_BOOL_ ? 1 : UINT64_MAX);
        memcpy(keys + i * bytes, &bits, bytes);
    }
    free(constants);
    return keys;
}

static void check_sort(hd_element_ type, pattern shape, size_t count, size_t value_bytes) {
    size_t key_bytes = bytes_of(type);
    char *keys = make_keys(type, shape, count), *values = random_bytes(count * value_bytes);
    guarded_array sorted_keys = upload(keys, count * key_bytes, key_bytes * PICK(0, 0, 1, 3));
    guarded_array sorted_values = upload(values, count * value_bytes, PICK(0, 0, 0, 8, value_bytes % 256, 1, 4));
    assert_ok(value_bytes ? hd_sort_by_key_(queue, sorted_keys.items, type, sorted_values.items, value_bytes, count)
                          : hd_sort_(queue, sorted_keys.items, type, count));

    entry *order = sort_serially(keys, type, count);
    char *expected_keys = in_order(keys, key_bytes, order, count);
    char *expected_values = in_order(values, value_bytes, order, count);
    assert_holds(sorted_keys, expected_keys);
    assert_holds(sorted_values, expected_values);
    free(keys), free(values), free(order), free(expected_keys), free(expected_values);
}

static hd_element_ any_type(void) { return key_types[random_below(COUNT_OF(key_types))]; }
static pattern any_pattern(void) { return (pattern)random_below(PATTERNS); }

TEST(sort_orders_few_keys_of_each_type) {
    for (size_t type = 0; type < COUNT_OF(key_types); type++) {
        for (size_t count = 0; count < 3; count++) check_sort(key_types[type], RANDOM, count, PICK(0, 4, 3));
        for (pattern shape = 0; shape < PATTERNS; shape += is_emulated() ? 4 : 1)
            check_sort(key_types[type], shape, PICK(3, 24, 25, 26, 255, 257, random_below(1000)), PICK(0, 4, 8));
    }
}

TEST(sort_orders_several_tiles_of_each_type) {
    for (size_t type = 0; type < COUNT_OF(key_types); type++)
        for (size_t value_bytes = 0; value_bytes <= 8; value_bytes += 4) {
            if (is_emulated() && (type + value_bytes / 4) % 3) continue;
            size_t count = 8193 + random_below(is_emulated() ? 2000 : 40000);
            check_sort(key_types[type], (pattern)PICK(RANDOM, SKEWED, EXTREMES), count, value_bytes);
        }
}

TEST(sort_puts_nans_last_and_keeps_the_order_of_equal_floats) {
    for (hd_element_ type = HD_F16_; type <= HD_F64_; type += bytes_of(type)) {
        check_sort(type, EXTREMES, 500, 0);
        check_sort(type, EXTREMES, 9000, 4);
    }
}

TEST(sort_takes_each_pattern_of_keys) {
    for (pattern shape = 0; shape < PATTERNS; shape++) {
        check_sort(is_emulated() ? HD_I16_ : HD_I32_, shape, is_emulated() ? 9000 : 150000, 0);
        if (!is_emulated()) check_sort(HD_U64_, shape, 70000, 8);
    }
}

static void check_around(size_t whole, hd_element_ type, size_t value_bytes) {
    for (size_t count = whole - 1; count <= whole + 1; count++)
        check_sort(type, (pattern)PICK(RANDOM, EXTREMES), count, value_bytes);
}

static void check_around_sweep(size_t group, size_t value_bytes) {
    size_t tile = group * SWEEP_KEYS(group, 4, value_bytes);
    hd_element_ type = (hd_element_)PICK(HD_I16_, HD_U32_, HD_F32_);
    check_around((1 + random_below(2)) * tile, is_emulated() ? HD_I8_ : type, value_bytes);
}

TEST(sort_takes_counts_around_whole_tiles) {
    for (size_t whole = CHUNK_TILE; whole <= 8192; whole *= 2)
        check_around(whole, is_emulated() ? HD_I8_ : any_type(), PICK(0, 8));
    for (size_t value_bytes = 0; value_bytes <= 8; value_bytes += 4) {
        check_around_sweep(SMALL_SWEEP_GROUP, value_bytes);
        if (!is_emulated()) check_around_sweep(LARGE_SWEEP_GROUP, value_bytes);
    }
}

// The CPU has a network for these, which must leave zeros of both signs to the stable passes.
TEST(sort_takes_any_count_of_32_bit_keys) {
    if (!is_on("cpu")) skip();
    for (size_t count = 25; count < 100000; count += count < 300 ? 1 : random_below(count / 4)) {
        check_sort((hd_element_)PICK(HD_U32_, HD_I32_), RANDOM, count, 0);
        check_sort(HD_F32_, (pattern)PICK(FINITE, FINITE, ZEROS), count, 0);
    }
    for (size_t count = 8191; count <= 8193; count++) check_sort(HD_F32_, FINITE, count, 0);
}

TEST(sort_moves_values_of_any_size) {
    static const size_t sizes[] = {1, 2, 3, 6, 12, 16, 24, 1001};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_sort(any_type(), any_pattern(), 2 + random_below(200), sizes[i]);
        if (sizes[i] < 100) check_sort(is_emulated() ? HD_U8_ : any_type(), any_pattern(), 9000, sizes[i]);
    }
}

// More tiles than a GPU runs at once, and on the CPU, buckets that outgrow the cache.
TEST(sort_orders_many_keys) {
    if (is_emulated()) skip();
    check_sort(HD_F64_, SKEWED, 600000, 8);
    for (int round = 0; round < (runs_large_tests() ? 6 : 0); round++)
        check_sort(any_type(), any_pattern(), 3000000 + random_below(2000000), PICK(0, 4, 8, 2));
}
