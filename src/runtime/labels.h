// The labels of views and allocations. Each text is kept once, for the life of the process, so that any copy of a view
// can name it.
#pragma once

#include "runtime/error.h"

#include <stdint.h>

enum { HD_NO_LABEL = 0, HD_LONGEST_LABEL = 255 };

// NULL and "" give HD_NO_LABEL.
hd_status hd_label_number(const char *text, uint32_t *number);

// Empty for HD_NO_LABEL, and for a number that was never given out.
const char *hd_label_text(uint32_t number);
