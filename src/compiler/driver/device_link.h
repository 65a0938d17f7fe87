// The link, with the kernels that wait for other files' functions finished on the way.
#pragma once

#include "compiler/driver/options.h"

// A compiler's command line, without -o. More objects may go between the two parts.
typedef struct {
    strings inputs, libraries;
} link_line;

bool link_and_finish_kernels(const options *given, link_line line);
