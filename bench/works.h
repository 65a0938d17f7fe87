// The streaming kernels, written once for Heddle and for each peer.
#pragma once

#include "peers/peer.h"

#include <stdint.h>

// X(name, element type, arrays moved, dimensions, statement). Each has a, b, c, s, the row width w, and the index i.
#define KERNELS(X)                                              \
    X(copy, double, 2, 1, c[i] = a[i])                          \
    X(mul, double, 2, 1, c[i] = s * a[i])                       \
    X(add, double, 3, 1, c[i] = a[i] + b[i])                    \
    X(triad, double, 3, 1, c[i] = a[i] + s * b[i])              \
    X(copy_float, float, 2, 1, c[i] = a[i])                     \
    X(copy_byte, uint8_t, 2, 1, c[i] = a[i])                    \
    X(add_byte, uint8_t, 3, 1, c[i] = (uint8_t)(a[i] + b[i]))   \
    X(shift_float, float, 2, 1, c[i] = a[i + 1])                \
    X(branch_float, float, 3, 1, if (a[i] > 100) c[i] = b[i])   \
    X(loop_float, float, 2, 1, {                                \
        float sum = 0;                                          \
        for (size_t k = 0; k < (size_t)s; k++) sum += a[i + k]; \
        c[i] = sum;                                             \
    })                                                          \
    X(rows_float, float, 2, 2, c[i] = a[i])                     \
    X(rows_byte, uint8_t, 2, 2, c[i] = a[i])                    \
    X(stencil_float, float, 2, 2, c[i] = a[i - w] + a[i - 1] + s * a[i] + a[i + 1] + a[i + w])

#define KERNEL_PARAMETERS(type) const type *a, const type *b, type *c, type s, size_t w
#define KERNEL_ARGUMENTS(type, on) (const type *)(on)->a, (const type *)(on)->b, (type *)(on)->c, (type)3, (on)->width

#define KERNEL_ID(name, type, arrays, dimensions, statement) KERNEL_##name,
typedef enum { KERNELS(KERNEL_ID) KERNEL_COUNT } kernel_id;

typedef struct {
    void *a, *b, *c;
    size_t width, height;
} operands;

// What Heddle and each peer supply to harness.c.
EXTERN_C void peer_launch(kernel_id kernel, const operands *on);

// Only from those that have graphs. The first records that many launches as one graph, which the second queues.
EXTERN_C __attribute__((weak)) void peer_record(kernel_id kernel, const operands *on, int launches);
EXTERN_C __attribute__((weak)) void peer_replay(void);
