// What harness.c asks of Heddle and of each peer.
#pragma once

#include "../peers/peer.h"

#include <stdbool.h>

// X(kernel, its arguments from a job)
#define GROUP_KERNELS(X)                                                                  \
    X(reduce, (const float *)on->in, (float *)on->out, on->n)                             \
    X(product, (const float *)on->in, (const float *)on->second, (float *)on->out, on->n) \
    X(transpose, (const float *)on->in, (float *)on->out, on->n)                          \
    X(histogram, (const unsigned char *)on->in, (unsigned *)on->out, on->n)               \
    X(scan, (const unsigned *)on->in, (unsigned *)on->out, on->n)                         \
    X(n_body, (const body *)on->in, (body *)on->out, on->n)                               \
    X(group_sum, (const float *)on->in, (float *)on->out, on->n)                          \
    X(group_scan, (const unsigned *)on->in, (unsigned *)on->out, on->n)

typedef struct {
    const char *kernel;
    unsigned groups[2], group[2];
    void *in, *second, *out; // only one kernel has a second input
    unsigned n;
} job;

// False if this peer has no such kernel.
EXTERN_C bool peer_launch(const job *on);
