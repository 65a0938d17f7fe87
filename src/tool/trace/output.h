// A file that replaces the old one only once it is whole.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *path;
    char *draft; // NULL for a pipe or device, which is written directly
    FILE *stream;
} output;

// Each says on stderr why it failed.
bool can_write(const char *path);
bool open_output(const char *path, output *out);
bool close_output(output *out);
