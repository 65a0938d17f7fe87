#include "clock.h"
#include "works.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, COLOUR_STEP = 5 * PAGE };

// `simd` gives the compiler the same promise of independence that a Heddle range does. Without `firstprivate`, clang
// reloads the pointers after each byte that it stores.
#define LOOP_1(statement) \
    _Pragma("omp parallel for simd schedule(static) firstprivate(a, b, c, s)") for (size_t i = 0; i < w; i++) statement;
#define LOOP_2(statement)                                                                                          \
    _Pragma("omp parallel for schedule(static) firstprivate(a, b, c, s, w)") for (size_t y = 0; y < height; y++) { \
        _Pragma("omp simd") for (size_t i = y * w; i < (y + 1) * w; i++) statement;                                \
    }

#define DEFINE(name, type, arrays, dimensions, statement)      \
    static void name(KERNEL_PARAMETERS(type), size_t height) { \
        (void)b, (void)s, (void)height;                        \
        LOOP_##dimensions(statement)                           \
    }
KERNELS(DEFINE)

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

#define LAUNCH(name, type, arrays, dimensions, statement) \
    if (kernel == KERNEL_##name) name(KERNEL_ARGUMENTS(type, on), on->height);

void peer_launch(kernel_id kernel, const operands *on) { KERNELS(LAUNCH) }

static double begun;

void peer_begin_timing(void) { begun = now(); }
double peer_end_timing(void) { return now() - begun; }
