#include "works.h"

// `simd` gives the compiler the same promise of independence that a Heddle range does. Without `firstprivate`, clang
// reloads the pointers after each byte that it stores.
#define LOOP_1(statement) \
    _Pragma("omp parallel for simd schedule(static) firstprivate(a, b, c, s)") for (size_t i = 0; i < w; i++) statement;
#define LOOP_2(statement)                                                                                          \
    _Pragma("omp parallel for schedule(static) firstprivate(a, b, c, s, w)") for (size_t y = 0; y < height; y++) { \
        _Pragma("omp simd") for (size_t i = y * w; i < (y + 1) * w; i++) statement;                                \
    }

#define DEFINE(name, type, arrays, dimensions, statement)      \
    static void name(KERNEL_PARAMETERS(type), size_t height) { \
        (void)b, (void)s, (void)height;                        \
        LOOP_##dimensions(statement)                           \
    }
KERNELS(DEFINE)

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) name(KERNEL_ARGUMENTS(type, on), on->height);

void peer_launch(kernel_id kernel, const operands *on) { KERNELS(LAUNCH) }
