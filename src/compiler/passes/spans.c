#include "compiler/passes/spans.h"

#include <stdlib.h>

static const int64_t far = (int64_t)1 << 40; // beyond any object, and far from overflow

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : llabs(a); }

static bool clip(span *of, int64_t first, int64_t last) {
    if (of->stride && of->first < first) of->first += (first - of->first + of->stride - 1) / of->stride * of->stride;
    if (of->stride && of->last > last) of->last -= (of->last - last + of->stride - 1) / of->stride * of->stride;
    if (of->first == of->last) of->stride = 0;
    return first <= of->first && of->first <= of->last && of->last <= last;
}

bool clip_span(span *of, int64_t last) { return clip(of, 0, last); }

span span_of_multiples(int64_t bytes) {
    return bytes && bytes < far ? (span){-far / bytes * bytes, far / bytes * bytes, bytes} : (span){0};
}

static span bounded(span of) { return clip(&of, -far, far) ? of : span_of_multiples(1); }

span span_at(int64_t offset) { return bounded((span){offset, offset, 0}); }

span span_of_elements(int64_t bytes, uint64_t count) { return bounded((span){0, bytes * (int64_t)(count - 1), bytes}); }

bool same_span(span a, span b) { return a.first == b.first && a.last == b.last && a.stride == b.stride; }

span span_sum(span a, span b) {
    return bounded((span){a.first + b.first, a.last + b.last, common_divisor(a.stride, b.stride)});
}

span span_difference(span a, span b) { return span_sum(a, (span){-b.last, -b.first, b.stride}); }

span span_union(span a, span b) {
    return (span){a.first < b.first ? a.first : b.first, a.last > b.last ? a.last : b.last,
                  common_divisor(common_divisor(a.stride, b.stride), a.first - b.first)};
}
