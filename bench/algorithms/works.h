// What harness.c asks of Heddle and of each peer.
#pragma once

#include "../peers/peer.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SUM, // of floats in `first`, into `out`
    DOT, // of floats in `first` and `second`
    DOT_DOUBLE,
    ARGMAX, // of floats, into a `place`
    SCAN,   // inclusive, of uint32_t, from `first` to `out`
    SCAN_FLOAT,
    SORT,      // of uint32_t in `first`
    SORT_PAIRS // of uint64_t in `first`, with uint64_t values in `second`
} algorithm;

typedef struct {
    float value;
    int64_t index;
} place;

typedef struct {
    algorithm which;
    void *first, *second, *out;
    size_t n;
} job;

// Other keys than random ones are only compared with those, so Heddle alone takes them.
EXTERN_C bool peer_has(algorithm which, bool is_random);

// Gives the seconds that the algorithm alone takes. Outside them, a peer may prepare its scratch memory, and move its
// result to where the job wants it.
EXTERN_C double peer_time(const job *on);
