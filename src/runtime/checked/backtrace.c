// The C library finds the frames, and libbacktrace their names: those of static functions too, and lines with -g.
#include "runtime/checked/checked.h"

#include <backtrace.h>
#include <execinfo.h>
#include <stdio.h>

enum { MOST_FRAMES = 64, OWN_FRAMES = 2 };

typedef struct {
    unsigned lines;
    bool is_named;
} listing;

static void pass_over(void *context, const char *complaint, int number) {
    (void)context, (void)complaint, (void)number;
}

// Also called for each function that was inlined there.
static int print_line(void *context, uintptr_t address, const char *file, int line, const char *function) {
    (void)address;
    listing *so_far = context;
    if (!file || !function) return 0;
    fprintf(stderr, "  #%u %s at %s:%d\n", so_far->lines++, function, file, line);
    so_far->is_named = true;
    return 0;
}

static void print_symbol(void *context, uintptr_t address, const char *function, uintptr_t start, uintptr_t bytes) {
    (void)start, (void)bytes;
    listing *so_far = context;
    if (function)
        fprintf(stderr, "  #%u %s\n", so_far->lines++, function);
    else
        fprintf(stderr, "  #%u %#zx\n", so_far->lines++, address);
}

__attribute__((noinline)) void hd_print_backtrace(void) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    struct backtrace_state *state = backtrace_create_state(NULL, false, pass_over, NULL);
    listing so_far = {0};
    for (int i = OWN_FRAMES; state && i < count; i++) {
        uintptr_t in_call = (uintptr_t)frames[i] - 1;
        so_far.is_named = false;
        backtrace_pcinfo(state, in_call, print_line, pass_over, &so_far);
        if (!so_far.is_named) backtrace_syminfo(state, in_call, print_symbol, pass_over, &so_far);
    }
}
