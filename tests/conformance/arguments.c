// Arguments arrive whole, however the host's calling convention splits them.
#include "fixture.h"

#include <complex.h>

typedef struct {
    uint8_t r, g, b;
} three_bytes;
typedef struct {
    float x, y, z;
} three_floats;
typedef struct {
    float x, y;
    int tag;
} mixed;
typedef struct {
    double weight;
    char flag;
} with_tail;
typedef struct {
    void *first, *second;
} two_pointers;
typedef struct {
    double *out;
    size_t stride;
    double scale[3];
} large;
typedef struct __attribute__((packed)) {
    char tag;
    int32_t value;
    int16_t more;
} packed;
typedef struct {
    unsigned low : 3, middle : 13;
    int high : 7;
} bit_fields;
typedef struct {
    _Alignas(64) char text[70];
} over_aligned;
typedef struct {
    _Alignas(16) double alone;
} half_empty;
typedef struct {
    char tag;
    __int128 wide;
} with_wide;
typedef struct {
    char tag;
    long double unused;
} with_long_double;
typedef union {
    float real;
    uint32_t bits;
    char text[7];
} variant;
typedef struct {
    char bytes[3976];
} nearly_the_limit;
typedef float four_floats __attribute__((vector_size(16)));
typedef enum { RED = 0, BLUE = 70000 } colour;

// X(name, type, bytes that hold its value)
// clang-format off
#define TYPES(X)                                \
    X(byte, signed char, 1)                     \
    X(short, short, 2)                          \
    X(enum, colour, 4)                          \
    X(float, float, 4)                          \
    X(long, long long, 8)                       \
    X(wide, __int128, 16)                       \
    X(complex_float, float complex, 8)          \
    X(complex_double, double complex, 16)       \
    X(three_bytes, three_bytes, 3)              \
    X(three_floats, three_floats, 12)           \
    X(mixed, mixed, 12)                         \
    X(with_tail, with_tail, 9)                  \
    X(two_pointers, two_pointers, 16)           \
    X(large, large, 40)                         \
    X(packed, packed, 7)                        \
    X(bit_fields, bit_fields, 2)                \
    X(over_aligned, over_aligned, 70)           \
    X(half_empty, half_empty, 8)                \
    X(variant, variant, 7)                      \
    X(vector, four_floats, 16)                  \
    X(nearly_the_limit, nearly_the_limit, 3976)
// clang-format on

static void fill_randomly(void *memory, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) ((uint8_t *)memory)[i] = (uint8_t)(1 + random_below(0x7e));
}

// The neighbours show a piece that is stored too wide, or in the wrong place.
#define ROUND_TRIP(name, type, value_bytes)                                             \
    HD_KERNEL static void echo_##name(char before, type value, char after, char *out) { \
        out[0] = before;                                                                \
        out[1] = after;                                                                 \
        memcpy(out + 2, &value, value_bytes);                                           \
    }                                                                                   \
    TEST(passes_##name) {                                                               \
        type value;                                                                     \
        fill_randomly(&value, sizeof value);                                            \
        char *out = allocate_zeros(HD_SHARED, 2 + sizeof value);                        \
        hd_launch(queue, hd_range(1), echo_##name, 'a', value, 'z', out);               \
        assert_ok(hd_wait(queue));                                                      \
        assert_memory_equal(out, "az", 2);                                              \
        assert_memory_equal(out + 2, &value, value_bytes);                              \
    }
TYPES(ROUND_TRIP)

#define LAYOUT(name, type, value_bytes) sizeof(type), _Alignof(type),
#define LAYOUTS                         \
    {TYPES(LAYOUT) sizeof(long double), \
     sizeof(with_long_double),          \
     sizeof(with_wide),                 \
     offsetof(with_wide, wide),         \
     offsetof(packed, more),            \
     offsetof(with_tail, flag),         \
     (char)-1 < 0,                      \
     sizeof(wchar_t)}

// The addresses are the device's own arithmetic, where `sizeof` is only the front end's.
HD_KERNEL static void report_layouts(size_t *out, const with_wide *wide, const with_long_double *padded, size_t n) {
    const size_t layouts[] = LAYOUTS;
    memcpy(out + 2, layouts, sizeof layouts);
    out[0] = (size_t)((const char *)&wide[n].wide - (const char *)wide);
    out[1] = (size_t)((const char *)&padded[n].unused - (const char *)padded);
}

TEST(types_have_the_hosts_layout) {
    const size_t layouts[] = LAYOUTS;
    size_t *out = allocate_zeros(HD_SHARED, 2 * sizeof *out + sizeof layouts);
    hd_launch(queue, hd_range(1), report_layouts, out, (void *)out, (void *)out, 2);
    assert_ok(hd_wait(queue));
    assert_int_equal(out[0], 2 * sizeof(with_wide) + offsetof(with_wide, wide));
    assert_int_equal(out[1], 2 * sizeof(with_long_double) + offsetof(with_long_double, unused));
    assert_memory_equal(out + 2, layouts, sizeof layouts);
}

// More than fit in registers, so that the later structs travel on the stack.
HD_KERNEL static void add_many(double *out, bool negate, mixed p, mixed q, with_tail r, long a, long b, mixed s,
                               float c, three_floats t, three_floats u, with_tail v, unsigned short d) {
    double sum = p.y + (float)(q.tag + r.flag) + (double)(a + b) + s.x + c + t.z + u.z + v.weight + d;
    *out = negate ? -sum : sum;
}

TEST(arguments_convert_as_in_any_call) {
    double *out = allocate_zeros(HD_SHARED, sizeof *out);
    int truthy = 256;
    hd_launch(queue, hd_range(1), add_many, out, truthy, (mixed){0, 1, 0}, (mixed){0, 0, 2}, (with_tail){0, 4}, 8, 16.0,
              (mixed){32, 0, 0}, 64, (three_floats){0, 0, 128}, (three_floats){0, 0, 256}, (with_tail){512, 0}, 1024);
    assert_ok(hd_wait(queue));
    assert_true(*out == -2047);
}

#pragma clang diagnostic ignored "-Wc23-extensions"
// NOLINTNEXTLINE(readability-named-parameter)
HD_KERNEL static void skip_unnamed(three_bytes, three_bytes, mixed, with_tail, large named) {
    *named.out = named.scale[2];
}

TEST(parameters_need_no_names) {
    double *out = allocate_zeros(HD_SHARED, sizeof *out);
    hd_launch(queue, hd_range(1), skip_unnamed, (three_bytes){0}, (three_bytes){0}, (mixed){0}, (with_tail){0},
              (large){out, 1, {2, 3, 4}});
    assert_ok(hd_wait(queue));
    assert_true(*out == 4);
}

HD_KERNEL static void scale_own_copy(large target) {
    size_t i = hd_global_id(0);
    target.scale[i % 3] += (double)i;
    target.out[i * target.stride] = target.scale[0] + target.scale[1] + target.scale[2];
}

TEST(each_item_has_its_own_copy_of_a_struct) {
    enum { COUNT = 1000 };
    large target = {allocate_zeros(HD_SHARED, sizeof(double[2 * COUNT])), 2, {1, 2, 4}};
    hd_launch(queue, hd_range(COUNT), scale_own_copy, target);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++) assert_true(target.out[2 * i] == (double)(7 + i));
}

HD_KERNEL static void do_nothing(void) {}
HD_KERNEL static void add_to(int *total, int amount) { *total += amount; }
HD_KERNEL static void double_then_add(int *total, int amount) { *total = 2 * *total + amount; }

TEST(a_kernel_may_have_no_arguments) { assert_ok(hd_launch(queue, hd_range(10), do_nothing)); }

TEST(everything_is_evaluated_once) {
    int *total = allocate_zeros(HD_SHARED, sizeof *total), queues = 0, ranges = 0, kernels = 0, amount = 5;
    void (*const table[])(int *, int) = {add_to, double_then_add};
    for (int i = 0; i < 2; i++)
        hd_launch((queues++, queue), hd_range((ranges++, 1)), table[kernels++], total, amount++);
    assert_ok(hd_wait(queue));
    assert_true(queues == 2 && ranges == 2 && kernels == 2 && amount == 7);
    assert_int_equal(*total, 2 * 5 + 6);
}

static int launch_nested(int *total, int depth) {
    if (depth) hd_launch(queue, hd_range(1), double_then_add, total, launch_nested(total, depth - 1));
    return 1;
}

TEST(an_argument_may_launch) {
    int *total = allocate_zeros(HD_SHARED, sizeof *total);
    launch_nested(total, 20);
    assert_ok(hd_wait(queue));
    assert_int_equal(*total, (1 << 20) - 1);

    launch_nested(total, 40);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "nested more than 32 deep");
    assert_int_equal(*total, (1 << 20) - 1);
}

TEST(a_kernel_cannot_be_called_directly) {
    int *total = allocate_zeros(HD_SHARED, sizeof *total);
    void (*volatile hidden)(int *, int) = add_to;
    hidden(total, 1);
    assert_contains(hd_last_error(), "kernel 'add_to' was called directly");

    hd_launch(queue, hd_range(1), add_to, total, (hidden(total, 1), 2));
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "called directly");
    assert_int_equal(*total, 0);
}

static void ordinary(void) {}

TEST(only_a_kernel_can_be_launched) {
    void (*volatile hidden)(void) = ordinary;
    assert_fails(hd_launch(queue, hd_range(1), hidden), HD_ERROR_ARGUMENT, "mark it HD_KERNEL");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "is not a kernel");
    assert_false(hd_can_launch(queue, ordinary));
    assert_true(hd_can_launch(queue, add_to));
}
