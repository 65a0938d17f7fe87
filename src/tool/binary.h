// Finds the containers in an object, an archive, a library or a program.
#pragma once

#include "image/container.h"

// One source file's kernels.
typedef struct {
    char *member; // of the archive that holds it, or NULL
    void *bytes;
    hd_container container;
} unit;

typedef struct {
    unit *units;
    size_t count;
} binary;

// Checks every container and image. Says on stderr why it fails. Release `out` either way.
bool read_binary(const char *path, binary *out);
void release_binary(binary *file);
