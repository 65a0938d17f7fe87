// Sets of byte offsets that are evenly spaced.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t first, last, stride; // the stride is 0 for a single offset
} span;

span span_at(int64_t offset);
span span_of_elements(int64_t bytes, uint64_t count);
span span_of_multiples(int64_t bytes); // negative ones too
bool same_span(span a, span b);

// Each gives a span that holds at least the exact result.
span span_sum(span a, span b);
span span_difference(span a, span b);
span span_union(span a, span b);

// Keeps the offsets from 0 to `last`. False if there are none.
bool clip_span(span *of, int64_t last);
