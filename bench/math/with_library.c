// The maps as loops on one thread: over glibc's functions, or with WITH_SLEEF over SLEEF's 1-ULP functions of the
// widest vectors that the build's processor has.
#include "../clock.h"
#include "works.h"

#include <math.h>

#ifdef WITH_SLEEF
#include <sleef.h>
#endif

#ifndef WITH_SLEEF
typedef float floats;
typedef double doubles;
#define IN_FLOAT(function) function##f
#define IN_DOUBLE(function) function
#elif defined(__AVX512F__)
typedef __m512 floats;
typedef __m512d doubles;
#define IN_FLOAT(function) Sleef_##function##f16_u10avx512f
#define IN_DOUBLE(function) Sleef_##function##d8_u10avx512f
#elif defined(__AVX2__)
typedef __m256 floats;
typedef __m256d doubles;
#define IN_FLOAT(function) Sleef_##function##f8_u10avx2
#define IN_DOUBLE(function) Sleef_##function##d4_u10avx2
#else
typedef __m128 floats;
typedef __m128d doubles;
#define IN_FLOAT(function) Sleef_##function##f4_u10sse4
#define IN_DOUBLE(function) Sleef_##function##d2_u10sse4
#endif

#define DEFINE_IN(real, name, function, arity)                                     \
    static void name(const job *on) {                                              \
        const real##s *x = on->x, *y = on->y;                                      \
        real##s *out = on->out;                                                    \
        (void)y;                                                                   \
        for (size_t i = 0, n = on->items * sizeof(real) / sizeof *out; i < n; i++) \
            out[i] = CALL_##arity(function, x[i], y[i]);                           \
    }
#define DEFINE(function, arity, ...)                               \
    DEFINE_IN(float, map_##function##f, IN_FLOAT(function), arity) \
    DEFINE_IN(double, map_##function, IN_DOUBLE(function), arity)
MATH_FUNCTIONS(DEFINE)

#define ENTRIES(function, ...) {"map_" #function "f", map_##function##f}, {"map_" #function, map_##function},

launcher *peer_launcher(const char *kernel) {
    static const named_launcher launchers[] = {MATH_FUNCTIONS(ENTRIES){NULL, NULL}};
    return find_launcher(launchers, kernel);
}

void peer_start(void) {}
void peer_wait(void) {}
void peer_release(void *memory) { free(memory); }
void peer_copy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

void *peer_allocate(size_t bytes) {
    void *memory = aligned_alloc(256, bytes);
    if (!memory) abort();
    return memory;
}

static double begun;

void peer_begin_timing(void) { begun = now(); }
double peer_end_timing(void) { return now() - begun; }
