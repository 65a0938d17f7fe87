// What generated programs include. With REFERENCE, a kernel is a plain function and a launch is a loop.
#pragma once

#include "groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef __int128 int128_t;
typedef unsigned __int128 uint128_t;

typedef struct {
    char tag;
    void *pointer;
} box;

#ifdef REFERENCE
#define SUBJECTS reference_subjects
#define KERNEL
#define ITEM(dimension) serial_item[dimension]
#define EXTENT(dimension) serial_trial->extents[dimension]
#define RUN(on, kernel, ...)                                               \
    for (serial_trial = (on), ITEM(2) = 0; ITEM(2) < EXTENT(2); ITEM(2)++) \
        for (ITEM(1) = 0; ITEM(1) < EXTENT(1); ITEM(1)++)                  \
            for (ITEM(0) = 0; ITEM(0) < EXTENT(0); ITEM(0)++) kernel(__VA_ARGS__)

// C leaves the order of the zeros open. Kernels take -0 as the lesser.
static double least(double a, double b) { return isnan(b) || a < b || (a == b && signbit(a)) ? a : b; }
#define fmin(a, b) least(a, b)
#define fmax(a, b) (-least(-(a), -(b)))
#define fminf(a, b) (float)fmin(a, b)
#define fmaxf(a, b) (float)fmax(a, b)
#else
#define SUBJECTS device_subjects
#define KERNEL HD_KERNEL
#define ITEM hd_global_id
#define EXTENT hd_global_size
#define RANGE(sizes) hd_range((sizes)[0], (sizes)[1], (sizes)[2])
#define RUN(on, ...) hd_launch((on)->queue, RANGE((on)->extents), __VA_ARGS__)
#endif

// Each macro evaluates its arguments once.
#define COPY(value)                 \
    ({                              \
        __auto_type copy = (value); \
        copy;                       \
    })

// Devices differ in a NaN's sign and payload.
#define SETTLE(value)               \
    ({                              \
        __auto_type real = (value); \
        real == real ? real : 1.5F; \
    })

#define TO_INTEGER(type, limit, value)                                                             \
    ({                                                                                             \
        __auto_type real = (value);                                                                \
        real > ((type) - 1 < 0 ? -(limit) : -1) && real < (limit) ? (type)real : (type)(real > 0); \
    })

#define ROUND_TO_LONG(function, value)                          \
    ({                                                          \
        __auto_type real = (value);                             \
        real > -0x1p62F && real < 0x1p62F ? function(real) : 7; \
    })

#define DIVIDE(type, a, operator, b)                                                           \
    ({                                                                                         \
        type dividend = (a), divisor = (b);                                                    \
        divisor == 0 || (divisor < 0 && divisor == -1) ? dividend : dividend operator divisor; \
    })

#define EXTREME(a, operator, b)             \
    ({                                      \
        __auto_type left = (a);             \
        __auto_type right = (b);            \
        left operator right ? left : right; \
    })

#define OVERFLOWS(type, operation, a, b)                 \
    ({                                                   \
        type result;                                     \
        __builtin_##operation##_overflow(a, b, &result); \
    })

#define SATURATE(type, operation, a, b)                                        \
    ({                                                                         \
        type result;                                                           \
        __builtin_##operation##_overflow(a, b, &result) ? (type) - 1 : result; \
    })

#define ROTATE(type, value, by)                                                 \
    ({                                                                          \
        type bits = (value);                                                    \
        unsigned width = __builtin_popcountg((type) - 1), count = (by) % width; \
        (type)(bits << count | bits >> (width - count) % width);                \
    })

static inline void mix(uint64_t *sum, uint64_t value) { *sum = (*sum ^ *sum >> 31) * 0x100000001b3U + value; }

#define OBSERVE_INTEGER(value)                                   \
    ({                                                           \
        uint128_t whole = (uint128_t)(value);                    \
        mix(sum, (uint64_t)whole + 3 * (uint64_t)(whole >> 64)); \
    })

#define OBSERVE_REAL(value)                      \
    ({                                           \
        __auto_type settled = SETTLE(value);     \
        uint64_t bits = 0;                       \
        memcpy(&bits, &settled, sizeof settled); \
        mix(sum, bits);                          \
    })

// These take any two numbers, and make a place and a size of them that fit.
static inline void set_bytes(void *to, size_t room, uint8_t value, uint32_t place, uint32_t size) {
    size_t bytes = size % (room + 1);
    memset((char *)to + place % (room - bytes + 1), value, bytes);
}

static inline void move_bytes(void *to, size_t room, const void *from, size_t supply, uint32_t place, uint32_t size) {
    size_t bytes = size % ((room < supply ? room : supply) + 1);
    memmove((char *)to + place % (room - bytes + 1), (const char *)from + place / 256 % (supply - bytes + 1), bytes);
}

static inline int compare_bytes(const void *a, size_t room, const void *b, size_t supply, uint32_t place,
                                uint32_t size) {
    size_t bytes = size % ((room < supply ? room : supply) + 1);
    int order = memcmp((const char *)a + place % (room - bytes + 1), b, bytes);
    return (order > 0) - (order < 0);
}

static inline void copy_bytes(void *to, size_t room, const void *from, size_t supply, uint32_t place, uint32_t size) {
    char between[24];
    size_t bytes = size % sizeof between % ((room < supply ? room : supply) + 1);
    memcpy(between, (const char *)from + place / 256 % (supply - bytes + 1), bytes);
    memcpy((char *)to + place % (room - bytes + 1), between, bytes);
}
