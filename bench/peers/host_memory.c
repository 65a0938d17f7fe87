// For peers that run on the host, with OpenMP.
#include "../clock.h"
#include "peer.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, COLOUR_STEP = 5 * PAGE + 768 };

void peer_start(void) {}
void peer_wait(void) {}
void peer_copy(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

// As good as Heddle's memory: huge pages, staggered starts, and first touched by the threads that use them.
void *peer_allocate(size_t bytes) {
    static size_t colour;
    size_t length = (bytes / HUGE_PAGE + 2) * HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, length);
    if (!memory) {
        perror("aligned_alloc");
        exit(1);
    }
    madvise(memory, length, MADV_HUGEPAGE);
#pragma omp parallel for schedule(static)
    for (size_t at = 0; at < length; at += PAGE) memory[at] = 0;
    return memory + colour++ % 16 * COLOUR_STEP;
}

void peer_release(void *memory) { free((char *)memory - (uintptr_t)memory % HUGE_PAGE); }

static double begun;

void peer_begin_timing(void) { begun = now(); }
double peer_end_timing(void) { return now() - begun; }
