// Catches what the process writes. A failed check in between would be caught too, so check afterwards.
#pragma once

#include "../testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    const char *out, *err; // valid until the next capture ends
} captured;

static struct {
    int original, file;
    char *text;
} streams[1 + STDERR_FILENO];

static inline void begin_capture(void) {
    fflush(NULL);
    for (int s = STDOUT_FILENO; s <= STDERR_FILENO; s++) {
        streams[s].original = dup(s);
        streams[s].file = memfd_create("capture", 0);
        assert_true(streams[s].original >= 0 && streams[s].file >= 0 && dup2(streams[s].file, s) == s);
    }
}

// It does not flush: what is still in stdout's buffer has not been written.
static inline captured end_capture(void) {
    for (int s = STDOUT_FILENO; s <= STDERR_FILENO; s++) {
        dup2(streams[s].original, s);
        close(streams[s].original);
        off_t end = lseek(streams[s].file, 0, SEEK_END);
        size_t bytes = end > 0 ? (size_t)end : 0;
        free(streams[s].text);
        streams[s].text = calloc(1, bytes + 1);
        assert_int_equal(pread(streams[s].file, streams[s].text, bytes, 0), bytes);
        close(streams[s].file);
    }
    return (captured){streams[STDOUT_FILENO].text, streams[STDERR_FILENO].text};
}
