#include "complaint.h"

#include "emulator.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char complaint[4096];

const char *emulator_complaint(void) { return complaint; }

void set_complaint(const char *format, ...) {
    char text[sizeof complaint]; // an argument may be the last complaint
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(complaint, text, sizeof text);
}
