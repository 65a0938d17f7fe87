// Inline assembly and intrinsics, each beside plain C that the other devices run. The stand-in for CUDA runs the code
// for sm_50 on the host, so PTX starts at sm_80 here.
#include "same_as_host.h"

#include <heddle/intrinsics.h>
#include <math.h>

static int64_t assembly_operands(size_t i) {
    uint64_t wide = awkward_bits(i, 1);
    uint32_t word = (uint32_t)awkward_bits(i, 2), low, high;
    uint16_t small = (uint16_t)awkward_bits(i, 3);
    float single = (float)(word % 1000);
    double twice = (double)(wide % 100000), other;
    _Float16 half = (_Float16)(i % 100);
    bool is_less, is_odd = i % 2;
#if HD_ARCH_NVIDIA_GPU >= 80
    __asm__("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(wide));
    __asm__("add.u16 %0, %0, %1;" : "+h"(small) : "n"(77));
    __asm__("add.f16 %0, %0, %0;" : "+h"(half));
    __asm__("fma.rn.f32 %0, %0, %1, %2;" : "+f"(single) : "f"(0.5F), "f"((float)small));
    __asm__("add.f64 %1, %0, %0; neg.f64 %0, %0;" : "+d"(twice), "=&d"(other));
    __asm__("setp.lt.xor.u32 %0, %1, %2, %3;" : "=b"(is_less) : "r"(low), "r"(high), "b"(is_odd));
    __asm__("{ .reg .pred p;\n\t"
            "setp.gt.u32 p, %[limit], %[word];\n\t"
            "@p bra done%=;\n\t"
            "sub.u32 %[word], %[word], %[limit];\n"
            "done%=: }"
            : [word] "+r"(word)
            : [limit] "r"(low));
#else
    low = (uint32_t)wide, high = (uint32_t)(wide >> 32);
    small += 77;
    half += half;
    single = single * 0.5F + (float)small;
    other = twice + twice, twice = -twice;
    is_less = (low < high) != is_odd;
#if HD_ARCH_AMD_GPU
    __asm__("v_min_u32 %0, %0, %1" : "+v"(word) : "v"(word - low));
#else
    if (word >= low) word -= low;
#endif
#endif
    uint64_t sum = mix(mix(mix(low, high), word), small);
    return (int64_t)mix(sum, (uint64_t)(int64_t)(2 * single + 3 * twice + 5 * other + (double)half)) ^ is_less;
}
SAME_AS_HOST(assembly_operands)

static int64_t vendor_intrinsics(size_t i) {
    uint32_t a = (uint32_t)awkward_bits(i, 4), b = (uint32_t)awkward_bits(i, 5), picked;
    int32_t dot = 5;
    float power = (float)(1U << i % 16 * 2), exponent = (float)(i % 16 * 2), root = 1 / sqrtf(power);
#if HD_ARCH_NVIDIA_GPU >= 80
    picked = hd_nvidia_permute(a, b, 0x7301);
    dot = hd_nvidia_dot4(a, b, dot);
    hd_nvidia_sleep(1);
    root = hd_nvidia_rsqrt(power), power = hd_nvidia_exp2(exponent), exponent = hd_nvidia_log2(power);
#else
#if HD_ARCH_AMD_GPU
    picked = hd_amd_permute(b, a, 0x07030001);
#else
    picked = (a >> 8 & 0xff) | (a & 0xff) << 8 | (a >> 24) << 16 | (b & 0xff000000);
#endif
    for (int k = 0; k < 32; k += 8) dot += (int8_t)(a >> k) * (int8_t)(b >> k);
#endif
    return (int64_t)mix(mix(picked, (uint32_t)dot), (uint64_t)(lroundf(power * root) + lroundf(exponent)));
}
SAME_AS_HOST(vendor_intrinsics)

// Each item stores its lane, and then adds what its neighbours have.
HD_KERNEL static void use_lanes(int32_t *out) {
    int32_t *own = &out[hd_global_id(0)], lane;
#if HD_ARCH_NVIDIA_GPU >= 80
    uint64_t start = hd_nvidia_clock();
    int32_t thread;
    __asm__("mov.u32 %0, %laneid;" : "=r"(lane));
    __asm__("mov.u32 %0, %%tid.x;" : "=r"(thread));
    *own = -1;
    __asm__ volatile("st.u32 [%0], %1;" : : "l"(own), "r"(thread) : "memory");
    int32_t pair = __builtin_popcount(hd_nvidia_match(~0U, (uint32_t)lane / 2));
    *own += hd_nvidia_warp_sum(lane, ~0U) * pair * (hd_nvidia_clock() > start);
#else
    lane = (int32_t)hd_local_id(0);
    *own = lane + 31 * 32;
#endif
    *own += 1000 * (lane % 32 == (int32_t)hd_local_id(0) % 32);
}

TEST(assembly_sees_lanes_and_memory) {
    int32_t *out = allocate_zeros(HD_SHARED, 128 * sizeof *out);
    hd_launch(queue, hd_groups(hd_range(128), hd_range(64)), use_lanes, out);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < 128; i++) assert_int_equal(out[i], i % 64 + 31 * 32 + 1000);
}

// Straight code, so that a thread runs several copies of the statement.
HD_KERNEL static void clamp_all(const float *in, float *out) {
    float x = in[hd_global_id(0)];
#if HD_ARCH_NVIDIA_GPU >= 80
    __asm__(".reg .f32 t; max.NaN.f32 t, %0, 0f00000000; add.f32 %0, t, t;" : "+f"(x));
#else
    x = x < 0 ? 0 : 2 * x;
#endif
    out[hd_global_id(0)] = x;
}

TEST(assembly_may_be_copied_for_several_items) {
    size_t count = runs_large_tests() ? 1 << 24 : 1001;
    float *in = allocate_zeros(HD_SHARED, count * sizeof *in), *out = allocate_zeros(HD_SHARED, count * sizeof *out);
    for (size_t i = 0; i < count; i++) in[i] = (float)(i % 101) - 50;
    hd_launch(queue, hd_range(count), clamp_all, in, out);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < count; i++) assert_true(out[i] == 2 * fmaxf(in[i], 0));
}
