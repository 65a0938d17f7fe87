// Vector types, of GCC's kind and of OpenCL's.
#include "same_as_host.h"

// Passing these by value is what is tested.
#pragma clang diagnostic ignored "-Wpsabi"

typedef uint8_t u8x2 __attribute__((vector_size(2)));
typedef uint8_t u8x32 __attribute__((vector_size(32)));
typedef int16_t i16x4 __attribute__((vector_size(8)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef uint64_t u64x2 __attribute__((vector_size(16)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef double f64x8 __attribute__((vector_size(64)));
typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef int int3 __attribute__((ext_vector_type(3)));
typedef bool bool8 __attribute__((ext_vector_type(8)));

static void fill(void *to, size_t bytes, size_t i, unsigned salt) {
    for (size_t k = 0; k < bytes; k++)
        ((uint8_t *)to)[k] = (uint8_t)(awkward_bits(i, salt + 16 * (unsigned)(k / 8)) >> k % 8 * 8);
}

static uint64_t digest(uint64_t sum, const void *of, size_t bytes) {
    for (size_t k = 0; k < bytes; k++) sum = mix(sum, ((const uint8_t *)of)[k]);
    return sum;
}

#define UNSIGNED_VECTORS(type, lanes)                                                            \
    static int64_t vectors_of_##type(size_t i) {                                                 \
        type a, b;                                                                               \
        fill(&a, sizeof a, i, 1);                                                                \
        fill(&b, sizeof b, i, 2);                                                                \
        type c = (a + b) * (a ^ ~b) - (a >> (b & 7)) + (type)(a < b) + a / (b | 1);              \
        c[i % lanes] = a[i / 2 % lanes];                                                         \
        c += __builtin_elementwise_max(a, b) + __builtin_elementwise_add_sat(a, b);              \
        return (int64_t)digest(__builtin_reduce_add(a) ^ __builtin_reduce_min(b), &c, sizeof c); \
    }                                                                                            \
    SAME_AS_HOST(vectors_of_##type)
UNSIGNED_VECTORS(u8x2, 2)
UNSIGNED_VECTORS(u8x32, 32)
UNSIGNED_VECTORS(u32x8, 8)
UNSIGNED_VECTORS(u64x2, 2)

static int64_t vector_shuffles_and_conversions(size_t i) {
    i16x4 narrow;
    fill(&narrow, sizeof narrow, i, 3);
    f32x4 real = __builtin_convertvector(narrow, f32x4) / 7;
    f32x4 mixed = __builtin_shufflevector(real, real * real, 5, 0, 7, 2);
    i32x4 whole = __builtin_convertvector(mixed, i32x4) + (real > mixed);
    f64x8 wide = __builtin_convertvector(__builtin_shufflevector(real, mixed, 0, 4, 1, 5, 2, 6, 3, 7), f64x8) / 3;
    u64x2 bits = (u64x2)__builtin_elementwise_sqrt(__builtin_elementwise_abs(mixed)) ^ (u64x2)whole;
    bool8 signs = __builtin_convertvector(wide < 0, bool8);
    return (int64_t)digest(digest(bits[0] + 3 * bits[1], &wide, sizeof wide), &signs, sizeof signs);
}
SAME_AS_HOST(vector_shuffles_and_conversions)

__attribute__((noinline)) static float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

static int64_t vector_swizzles(size_t i) {
    float3 a = {(float)i, 0.1F, -3}, b = (float)(awkward_bits(i, 4) % 1000) / 9;
    b.zx = a.xy + b.yy;
    float3 c = cross(a, b);
    int3 picked = __builtin_convertvector(c > a ? c : b, int3);
    return (int64_t)digest(digest(0, &c, 3 * sizeof(float)), &picked, 3 * sizeof(int));
}
SAME_AS_HOST(vector_swizzles)

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the padding is tested too
    char tag;
    float3 position;
    u8x2 colour;
    u32x8 counts;
} particle;

static particle advance(particle it, u8x2 tint, float2 pair, float3 step, u32x8 more, f64x8 weights) {
    it.position += step * pair.y + (float)weights[it.tag % 8];
    it.colour += tint;
    it.counts = __builtin_shufflevector(it.counts, more, 1, 2, 3, 4, 5, 6, 7, 15) + more;
    return it;
}

HD_KERNEL static void advance_all(u8x2 tint, float2 pair, float3 step, u32x8 more, f64x8 weights, particle last,
                                  particle *all) {
    size_t i = hd_global_id(0);
    all[i] = advance(i + 1 < hd_global_size(0) ? all[i] : last, tint, pair, step, more, weights);
}

TEST(vectors_as_arguments_and_in_memory) {
    enum { COUNT = 67 };
    particle *all = allocate_zeros(HD_SHARED, COUNT * sizeof *all), given[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        given[i] = (particle){.tag = (char)i, .position = {(float)i, 0.3F, -1}, .colour = {(uint8_t)i, 250}};
        fill(&given[i].counts, sizeof given[i].counts, i, 5);
        if (i + 1 < COUNT) all[i] = given[i];
    }
    u8x2 tint = {3, 9};
    float2 pair = {0, 0.7F};
    float3 step = {1, 2, 3};
    u32x8 more = {1, 2, 3, 4, 5, 6, 7, 8};
    f64x8 weights = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8};
    hd_launch(queue, hd_range(COUNT), advance_all, tint, pair, step, more, weights, given[COUNT - 1], all);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++) {
        particle right = advance(given[i], tint, pair, step, more, weights);
        assert_memory_equal(&all[i].position, &right.position, 3 * sizeof(float));
        assert_memory_equal(&all[i].colour, &right.colour, sizeof right.colour);
        assert_memory_equal(&all[i].counts, &right.counts, sizeof right.counts);
    }
}

typedef int long_vector __attribute__((vector_size(128), aligned(16)));

HD_KERNEL static void swap_vectors(long_vector *a, long_vector *b) {
    long_vector held = *a;
    *a = *b;
    *b = held;
}

TEST(long_vectors_are_swapped) {
    int *both = allocate_zeros(HD_SHARED, 2 * sizeof(long_vector));
    for (int i = 0; i < 64; i++) both[i] = i;
    hd_launch(queue, hd_range(1), swap_vectors, (long_vector *)both, (long_vector *)both + 1);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < 64; i++) assert_int_equal(both[i], i ^ 32);
}

static const struct {
    int3 place;
    int after;
} padded_table[] = {{{1, 2, 3}, 4}, {{5, 6, 7}, 8}, {{9, 10, 11}, 12}};

static int64_t tables_with_padded_vectors(size_t i) {
    return 100 * padded_table[i % 3].after + padded_table[i % 3].place.z;
}
SAME_AS_HOST(tables_with_padded_vectors)
