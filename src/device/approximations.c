// What -ffast-math takes for float, on devices that have instructions for it. The compiler looks for the name
// __approximate_FAMILY_FUNCTION. Subnormal numbers may count as zero.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define INLINE static inline __attribute__((always_inline))
#define INSTRUCTION(name, symbol) __attribute__((const)) float name(float) __asm__(symbol)

static const float pi = 3.14159265F, log2_of_e = 1.44269504F, log2_of_10 = 3.32192809F;

// What is left of it after whole turns, from -1/2 to 1/2.
INLINE float within_turn(float turns) { return turns - __builtin_elementwise_roundeven(turns); }

INSTRUCTION(cuda_exp2, "llvm.nvvm.ex2.approx.ftz.f32");
INSTRUCTION(cuda_log2, "llvm.nvvm.lg2.approx.ftz.f");
INSTRUCTION(cuda_sin, "llvm.nvvm.sin.approx.ftz.f");
INSTRUCTION(cuda_cos, "llvm.nvvm.cos.approx.ftz.f");
INSTRUCTION(cuda_rsqrt, "llvm.nvvm.rsqrt.approx.ftz.f");
INSTRUCTION(cuda_reciprocal, "llvm.nvvm.rcp.approx.ftz.f");

float __approximate_cuda_tanhf(float x) {
    __asm__("tanh.approx.f32 %0, %1;" : "=x"(x) : "x"(x));
    return x;
}

INSTRUCTION(hip_exp2, "llvm.amdgcn.exp2.f32");
INSTRUCTION(hip_log2, "llvm.amdgcn.log.f32");
INSTRUCTION(hip_sin_of_turns, "llvm.amdgcn.sin.f32");
INSTRUCTION(hip_cos_of_turns, "llvm.amdgcn.cos.f32");
INSTRUCTION(hip_rsqrt, "llvm.amdgcn.rsq.f32");
INSTRUCTION(hip_reciprocal, "llvm.amdgcn.rcp.f32");

// The instructions take no more than 256 turns.
INLINE float hip_sin(float x) { return hip_sin_of_turns(within_turn(x * (0.5F / pi))); }
INLINE float hip_cos(float x) { return hip_cos_of_turns(within_turn(x * (0.5F / pi))); }

INSTRUCTION(opencl_exp2, "_Z11native_exp2f");
INSTRUCTION(opencl_log2, "_Z11native_log2f");
INSTRUCTION(opencl_sin, "_Z10native_sinf");
INSTRUCTION(opencl_cos, "_Z10native_cosf");
INSTRUCTION(opencl_rsqrt, "_Z12native_rsqrtf");
INSTRUCTION(opencl_reciprocal, "_Z12native_recipf");

// A negative base has whole powers. For a base of zero, the logarithm's infinity would spoil the power of zero.
INLINE float signed_power(float size, float x, float y) {
    if (y == 0) return 1;
    return x < 0 && within_turn(y * 0.5F) != 0 ? -size : size;
}

#define DEFINE(on)                                                                                    \
    float __approximate_##on##_exp2f(float x) { return on##_exp2(x); }                                \
    float __approximate_##on##_expf(float x) { return on##_exp2(x * log2_of_e); }                     \
    float __approximate_##on##_exp10f(float x) { return on##_exp2(x * log2_of_10); }                  \
    float __approximate_##on##_log2f(float x) { return on##_log2(x); }                                \
    float __approximate_##on##_logf(float x) { return on##_log2(x) * 0.693147181F; }                  \
    float __approximate_##on##_log10f(float x) { return on##_log2(x) * 0.301029996F; }                \
    float __approximate_##on##_sinf(float x) { return on##_sin(x); }                                  \
    float __approximate_##on##_cosf(float x) { return on##_cos(x); }                                  \
    float __approximate_##on##_tanf(float x) { return on##_sin(x) * on##_reciprocal(on##_cos(x)); }   \
    float __approximate_##on##_sinpif(float x) { return on##_sin(within_turn(x * 0.5F) * (2 * pi)); } \
    float __approximate_##on##_cospif(float x) { return on##_cos(within_turn(x * 0.5F) * (2 * pi)); } \
    float __approximate_##on##_rsqrtf(float x) { return on##_rsqrt(x); }                              \
    void __approximate_##on##_sincosf(float x, float *sine, float *cosine) {                          \
        *sine = on##_sin(x), *cosine = on##_cos(x);                                                   \
    }                                                                                                 \
    float __approximate_##on##_powf(float x, float y) {                                               \
        return signed_power(on##_exp2(y * on##_log2(__builtin_elementwise_abs(x))), x, y);            \
    }

DEFINE(cuda)
DEFINE(hip)
DEFINE(opencl)
// NOLINTEND(bugprone-reserved-identifier)
