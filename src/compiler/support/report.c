#include "compiler/support/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fatal(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    fputs("heddle-cc: error: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}
