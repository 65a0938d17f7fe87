#include "works.h"

// `simd` lets the compiler reorder a float sum, as a Heddle reduction does.
#define SUM_OF(name, type, term)                                                                                       \
    static void name(const type *x, const type *y, type *out, size_t n) {                                              \
        (void)y;                                                                                                       \
        type total = 0;                                                                                                \
        _Pragma("omp parallel for simd schedule(static) reduction(+ : total)") for (size_t i = 0; i < n; i++) total += \
            (term);                                                                                                    \
        *out = total;                                                                                                  \
    }

#define SCAN_OF(name, type)                                                                            \
    static void name(const type *x, type *out, size_t n) {                                             \
        type total = 0;                                                                                \
        _Pragma("omp parallel for simd reduction(inscan, + : total)") for (size_t i = 0; i < n; i++) { \
            total += x[i];                                                                             \
            _Pragma("omp scan inclusive(total)") out[i] = total;                                       \
        }                                                                                              \
    }

SUM_OF(sum, float, x[i])
SUM_OF(dot, float, x[i] * y[i])
SUM_OF(dot_double, double, x[i] * y[i])

// clang's scan copies the whole array to the stack, and takes ten times as long as gcc's.
#ifndef __clang__
SCAN_OF(scan, uint32_t)
SCAN_OF(scan_float, float)
#endif

bool peer_has(algorithm which, bool is_random) {
#ifndef __clang__
    if (which == SCAN || which == SCAN_FLOAT) return is_random;
#endif
    return is_random && which <= DOT_DOUBLE;
}

double peer_time(const job *on) {
    peer_begin_timing();
    switch (on->which) {
    case SUM: sum(on->first, on->second, on->out, on->n); break;
    case DOT: dot(on->first, on->second, on->out, on->n); break;
#ifndef __clang__
    case SCAN: scan(on->first, on->out, on->n); break;
    case SCAN_FLOAT: scan_float(on->first, on->out, on->n); break;
#endif
    default: dot_double(on->first, on->second, on->out, on->n); break;
    }
    return peer_end_timing();
}
