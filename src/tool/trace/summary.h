// Totals: by kernel, copy, call and region; each device's idle time; and peak memory.
#pragma once

#include "tool/trace/slices.h"

#include <stdio.h>

extern const trace_sink summary_sink;

// Once, after all slices. It releases the totals.
void write_summary(FILE *to);
