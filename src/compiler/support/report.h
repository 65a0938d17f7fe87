#pragma once

#include "text/words.h"

// Prints an error that has no place in the source, and exits with 1.
PRINTF_LIKE(1) _Noreturn void fatal(const char *pattern, ...);
