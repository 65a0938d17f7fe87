#include "generator.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

static char pool[1 << 24];
static size_t used;
static uint64_t kernel_seed;
static unsigned name_count;

const char *text(const char *format, ...) {
    char *start = pool + used;
    va_list arguments;
    va_start(arguments, format);
    used += (size_t)vsnprintf(start, sizeof pool - used, format, arguments) + 1;
    va_end(arguments);
    if (used >= sizeof pool) abort();
    return start;
}

const char *new_name(const char *stem) { return text("%s%u_%" PRIu64, stem, name_count++, kernel_seed); }

void begin_names(uint64_t seed) {
    kernel_seed = seed;
    used = name_count = 0;
}
