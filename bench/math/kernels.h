// The kernels, written once for Heddle and CUDA. The includer defines KERNEL, ITEM, LAUNCH(kernel, arguments...),
// GENERATOR(name, seed, stream) and DRAW(distribution, generator).
#pragma once

#include "works.h"

#include <math.h>
#include <stdint.h>

// A loop's arguments all move in each step, so that no part of the function can be hoisted. Left alone, the compilers
// would unroll it differently.
#define DEFINE_IN(real, function, arity)                                                                \
    KERNEL void map_##function(const real *x, const real *y, real *out) {                               \
        size_t i = ITEM;                                                                                \
        (void)y;                                                                                        \
        out[i] = CALL_##arity(function, x[i], y[i]);                                                    \
    }                                                                                                   \
    KERNEL void loop_##function(const real *x, const real *y, real *out, unsigned steps, real stride) { \
        size_t i = ITEM;                                                                                \
        real first = x[i], second = arity == 2 ? y[i] : 0, sum = 0;                                     \
        _Pragma("unroll 4") for (unsigned step = 0; step < steps; step++) {                             \
            sum += CALL_##arity(function, first, second);                                               \
            first += stride;                                                                            \
            second += stride;                                                                           \
        }                                                                                               \
        (void)second;                                                                                   \
        out[i] = sum;                                                                                   \
    }
#define DEFINE(function, arity, ...) DEFINE_IN(float, function##f, arity) DEFINE_IN(double, function, arity)
MATH_FUNCTIONS(DEFINE)

#define LAUNCHERS_IN(real, function)                                                                  \
    static void launch_map_##function(const job *on) {                                                \
        LAUNCH(map_##function, (const real *)on->x, (const real *)on->y, (real *)on->out);            \
    }                                                                                                 \
    static void launch_loop_##function(const job *on) {                                               \
        LAUNCH(loop_##function, (const real *)on->x, (const real *)on->y, (real *)on->out, on->steps, \
               (real)on->stride);                                                                     \
    }
#define LAUNCHERS(function, ...) LAUNCHERS_IN(float, function##f) LAUNCHERS_IN(double, function)
MATH_FUNCTIONS(LAUNCHERS)

#define DEFINE_DRAWS_IN(real, distribution)                                                                      \
    KERNEL void loop_##distribution(real *out, unsigned steps, uint64_t seed) {                                  \
        size_t i = ITEM;                                                                                         \
        GENERATOR(generator, seed, i);                                                                           \
        real sum = 0;                                                                                            \
        _Pragma("unroll 4") for (unsigned step = 0; step < steps; step++) sum += DRAW(distribution, &generator); \
        out[i] = sum;                                                                                            \
    }                                                                                                            \
    static void launch_loop_##distribution(const job *on) {                                                      \
        LAUNCH(loop_##distribution, (real *)on->out, on->steps, 1);                                              \
    }
#define DEFINE_DRAWS(distribution, ...) DEFINE_DRAWS_IN(float, distribution##f) DEFINE_DRAWS_IN(double, distribution)
DISTRIBUTIONS(DEFINE_DRAWS)

#define ENTRY(kernel) {#kernel, launch_##kernel},
#define ENTRIES(function, ...) \
    ENTRY(map_##function##f) ENTRY(map_##function) ENTRY(loop_##function##f) ENTRY(loop_##function)
#define DRAW_ENTRIES(distribution, ...) ENTRY(loop_##distribution##f) ENTRY(loop_##distribution)

launcher *peer_launcher(const char *kernel) {
    static const named_launcher launchers[] = {MATH_FUNCTIONS(ENTRIES) DISTRIBUTIONS(DRAW_ENTRIES){NULL, NULL}};
    return find_launcher(launchers, kernel);
}
