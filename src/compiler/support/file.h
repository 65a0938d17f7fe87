// Whole files. The path "-" is standard input or output. Failures are fatal.
#pragma once

#include "image/container.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *data; // with a zero byte after it
    size_t size;
} buffer;

buffer read_descriptor(int descriptor, const char *name);
buffer read_file(const char *path);
void write_descriptor(int descriptor, const void *data, size_t size, const char *name);
void write_file(const char *path, const void *data, size_t size); // leaves no partial file

hd_container read_container(const char *path);
buffer serialize_container(const hd_container *container);

bool buffer_contains(buffer haystack, const char *needle);
bool is_regular_file(const char *path);

// "a/b.c" gives "b.c".
const char *path_name(const char *path);
// "a/b.c" gives "b".
char *path_stem(const char *path);
// "a/b.c" and ".d" give "a/b.d".
char *with_extension(const char *path, const char *extension);
// "a/b.c" gives "a/", and "b.c" gives "".
char *path_folder(const char *path);
