// Kernels are ordinary C, and host-only code may stand beside them.
#include "same_as_host.h"

#include <immintrin.h>

static const int squares[] = {0, 1, 4, 9};
const struct {
    const char *name;
    const int *row;
} catalogue[] = {{"first", squares}, {"second", squares + 2}};

static int64_t constants(size_t i) {
    return catalogue[i % 2].name[i % 5] + catalogue[i % 2].row[i / 2 % 2] + "text"[i % 4];
}
SAME_AS_HOST(constants)

static int64_t control_flow(size_t i) {
    int64_t steps = 0;
    if (i % 3 == 0) goto odd;
    while (i > 1 && steps < 50) {
        switch (i % 4) {
        case 0: i /= 4; break;
        case 2: i /= 2; continue;
        default:
        odd:
            i = 3 * i + 1;
        }
        steps++;
    }
    return steps;
}
SAME_AS_HOST(control_flow)

static int64_t memory_functions(size_t i) {
    char a[40], b[40];
    memset(a, (int)(i % 100), sizeof a);
    memset(a, 'x', i % 40);
    memcpy(b, a, sizeof b);
    memmove(b + 1, b, i % 39);
    int order = memcmp(a, b, i % 41);
    return b[i * 7 % 40] + 1000 * ((order > 0) - (order < 0)) + abs((int)i - 300) + labs(-(long)i);
}
SAME_AS_HOST(memory_functions)

// The initialiser's zeros are a memset that is the same for all items, and no later store covers it.
static int64_t partly_initialised_array(size_t i) {
    uint8_t bytes[33] = {(uint8_t)i, 1, 2};
    uint32_t words[33];
    words[0] = (uint32_t)i;
    memset(words + 1, 77, sizeof words - sizeof *words);
    return bytes[awkward_bits(i, 1) % 33] + (int64_t)words[awkward_bits(i, 2) % 33];
}
SAME_AS_HOST(partly_initialised_array)

static int64_t array_filled_by_a_loop(size_t i) {
    uint8_t bytes[33];
    for (size_t k = 0; k < 11; k++) bytes[k] = (uint8_t)(i + k);
    for (size_t k = 11; k < 33; k++) bytes[k] = 77;
    return bytes[awkward_bits(i, 1) % 33];
}
SAME_AS_HOST(array_filled_by_a_loop)

static int64_t wide_integers(size_t i) {
    unsigned __int128 product = (unsigned __int128)(i * 0x9e3779b97f4a7c15U) * 0xfffffffffffffffbU;
    return (int64_t)((product >> 64) ^ (product % (i + 1))) / 64 + __builtin_popcountll(i) + __builtin_clzll(i | 1);
}
SAME_AS_HOST(wide_integers)

typedef struct {
    int64_t parts[5];
} bundle;

__attribute__((noinline)) static bundle rotate(bundle in, size_t by) {
    bundle out;
    for (size_t k = 0; k < 5; k++) out.parts[(k + by) % 5] = in.parts[k];
    return out;
}

static int64_t real_calls(size_t i) { return rotate(rotate((bundle){{1, 2, 3, 4, (int64_t)i}}, i), 2).parts[0]; }
SAME_AS_HOST(real_calls)

static int64_t twice(int64_t (*step)(int64_t), int64_t value) { return step(step(value)); }
static int64_t triple(int64_t value) { return 3 * value; }
static int64_t known_function_pointers(size_t i) { return twice(triple, (int64_t)i); }
SAME_AS_HOST(known_function_pointers)

__attribute__((noinline)) static size_t column(void) { return hd_global_id(0); }

HD_KERNEL static void fill_cube(size_t ny, size_t nx, double (*cube)[ny][nx]) {
    cube[hd_global_id(2)][hd_global_id(1)][column()] =
        (double)(100 * hd_global_id(2) + 10 * hd_global_id(1) + column());
}

HD_KERNEL static void fill_cube_through_kernel(size_t ny, size_t nx, void *cube) { fill_cube(ny, nx, cube); }

TEST(pointers_to_variable_length_arrays) {
    double (*cube)[3][5] = allocate_zeros(HD_SHARED, 4 * sizeof *cube);
    hd_launch(queue, hd_range(5, 3, 2), fill_cube, 3, 5, cube);
    hd_launch(queue, hd_range(5, 3, 2), fill_cube_through_kernel, 3, 5, cube + 2);
    assert_ok(hd_wait(queue));
    assert_true(cube[1][2][4] == 124 && cube[0][1][3] == 13 && cube[3][2][4] == 124);
}

typedef struct link {
    struct link *next;
    int value;
} chain;

HD_KERNEL static void sum_chain(const chain *links, int *sums) {
    for (const chain *at = &links[hd_global_id(0)]; at; at = at->next) sums[hd_global_id(0)] += at->value;
}

TEST(pointers_in_memory) {
    chain *links = allocate_zeros(HD_SHARED, 100 * sizeof *links);
    int *sums = allocate_zeros(HD_SHARED, 100 * sizeof *sums);
    for (int i = 0; i < 100; i++) links[i] = (chain){i ? &links[i - 1] : NULL, i};
    hd_launch(queue, hd_range(100), sum_chain, links, sums);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < 100; i++) assert_int_equal(sums[i], i * (i + 1) / 2);
}

static _Thread_local int host_only_state;

static int host_only(int n) {
    int on_stack[n];
    on_stack[0] = ++host_only_state;
    __asm__ volatile("" : : "r"(on_stack) : "memory");
    return _mm_cvtsi128_si32(_mm_set1_epi32(on_stack[0])) + (int)(0.5L * n);
}

HD_KERNEL static void report_pass(int *out) {
#if defined(HD_ARCH_CPU) && HD_DEVICE_PASS && !defined(HD_ARCH_NVIDIA_GPU)
    *out = -HD_ARCH_CPU;
#elif defined(HD_ARCH_NVIDIA_GPU) && HD_DEVICE_PASS && HD_HAS_TARGET_CUDA
    *out = HD_ARCH_NVIDIA_GPU;
#elif defined(HD_ARCH_AMD_GPU) && HD_DEVICE_PASS && HD_HAS_TARGET_HIP
    *out = HD_ARCH_AMD_GPU;
#elif defined(HD_ARCH_SPIRV) && HD_DEVICE_PASS && HD_HAS_TARGET_SPIRV
    *out = HD_ARCH_SPIRV;
#else
    *out = host_only(2);
#endif
}

TEST(each_device_runs_its_own_pass) {
    int *out = allocate_zeros(HD_SHARED, sizeof *out);
    hd_launch(queue, hd_range(1), report_pass, out);
    assert_ok(hd_wait(queue));
    if (is_on("cpu")) assert_int_equal(*out, -1);
    if (is_on("cuda")) assert_in_range(*out, 50, 121);
    if (is_on("hip")) assert_in_range(*out, 0x900, 0x1201);
    if (is_on("opencl")) assert_int_equal(*out, 1);
    assert_int_equal(host_only(4), 3);
}

// Legal in C, and not in PTX.
HD_KERNEL static void größe(int *out) { out[0] = 1; }
HD_KERNEL static void _(int *out) { out[1] = 2; } // NOLINT(bugprone-reserved-identifier)

TEST(any_name_will_do) {
    int *out = allocate_zeros(HD_SHARED, 2 * sizeof *out);
    hd_launch(queue, hd_range(1), größe, out);
    hd_launch(queue, hd_range(1), _, out);
    assert_ok(hd_wait(queue));
    assert_true(out[0] == 1 && out[1] == 2);
}
