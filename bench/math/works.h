// What harness.c asks of Heddle and of each peer.
#pragma once

#include "../peers/peer.h"

#include <string.h>

// X(function in double, its number of arguments, the range of the first, the range of the second)
#define MATH_FUNCTIONS(X)       \
    X(exp, 1, -20, 20, 0, 0)    \
    X(log, 1, 0.001, 100, 0, 0) \
    X(log1p, 1, -0.9, 4, 0, 0)  \
    X(sin, 1, -10, 10, 0, 0)    \
    X(cos, 1, -10, 10, 0, 0)    \
    X(tanh, 1, -4, 4, 0, 0)     \
    X(pow, 2, 0.01, 10, -8, 8)  \
    X(erf, 1, -3, 3, 0, 0)      \
    X(atan2, 2, -10, 10, -10, 10)

// X(distribution in double, its mean, its variance)
#define DISTRIBUTIONS(X) X(uniform, 0.5, 1.0 / 12) X(normal, 0, 1)

#define CALL_1(function, x, y) function(x)
#define CALL_2(function, x, y) function(x, y)

typedef struct {
    size_t items;
    void *x, *y, *out;
    unsigned steps; // each item's evaluations
    double stride;  // what a loop adds to the arguments in each step
} job;

typedef void launcher(const job *on);

typedef struct {
    const char *kernel;
    launcher *launch;
} named_launcher;

// The list ends with nulls.
static inline launcher *find_launcher(const named_launcher *list, const char *kernel) {
    while (list->kernel && strcmp(list->kernel, kernel) != 0) list++;
    return list->launch;
}

// Null if this peer has no such kernel.
EXTERN_C launcher *peer_launcher(const char *kernel);
