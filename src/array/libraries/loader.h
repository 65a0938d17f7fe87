// Finds a library: among those that the process has, in wheels, by the system's rules, or in a CUDA toolkit.
#pragma once

#include "array/libraries/libraries.h"

#include <limits.h>
#include <pthread.h>

typedef struct {
    const char *file;
    const char *wheel_folder; // may be NULL
} library_file;

enum { VERSION_BYTES = 128, PRECISIONS = 4 };

typedef struct {
    const char *name;          // as HEDDLE_SKIP_LIBRARIES has it
    const library_file *files; // the best first, up to one that is NULL
    // Finds the functions, and tries them on the queue's device. If it fails, the search goes on.
    bool (*bind)(void *handle, hd_queue *queue, char version[VERSION_BYTES]);

    pthread_mutex_t lock;
    bool was_sought;
    char description[VERSION_BYTES + PATH_MAX];
} outside_library;

// Gives its description, or NULL if there is none to use. It looks once.
const char *hd_load_library(outside_library *library, hd_queue *queue);

// Stores the function's address in the pointer at `to`.
PRINTF_LIKE(3) bool hd_find_function(void *handle, void *to, const char *format, ...);

// Functions for the floating and complex dtypes are listed in the order of BLAS's letters: s, d, c, z.
static inline int hd_precision_of(hd_dtype dtype) { return (int)dtype - HD_FLOAT32; }
