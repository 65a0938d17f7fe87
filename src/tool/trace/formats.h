// The files that `heddle trace` writes. A run has at most one of each.
#pragma once

#include "tool/trace/slices.h"

#include <stdio.h>

typedef struct {
    const char *command;
    int64_t duration_ns;
    uint64_t events, lost_events;
    const char *summary; // this and the losses are known only at the end
} trace_facts;

typedef struct {
    trace_sink sink;
    void (*begin)(FILE *to, const trace_facts *facts);
    void (*end)(const trace_facts *facts);
} trace_format;

extern const trace_format chrome_format, page_format;
