// What inline PTX needs of an architecture, for builds that have no ptxas to ask.
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned level, version; // 0 where sm_50 and PTX 6.0 will do
    bool is_specific;        // only targets such as sm_90a have it
    const char *cause;       // the instruction or register that sets the level
} ptx_needs;

ptx_needs needs_of_ptx(const char *text);
