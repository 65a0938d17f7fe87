// Finds the containers in an object, an archive, a library or a program.
#pragma once

#include "image/container.h"

typedef enum {
    UNIT_IMAGES,     // kernels that are ready to run
    UNIT_UNFINISHED, // bitcode of kernels that wait for the link, and perhaps of HD_FUNCTIONs
    UNIT_FUNCTIONS,  // bitcode of which only the HD_FUNCTIONs, if any, still matter
} unit_kind;

// One container of a source file.
typedef struct {
    unit_kind kind;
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
