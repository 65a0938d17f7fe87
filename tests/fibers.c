// A fiber starts through ucontext. Later switches use the compiler's own jumps, since swapcontext makes a system call
// and sanitizers intercept both it and longjmp.
#include "fibers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 576 << 10, GUARD_BYTES = 64 << 10 }; // a GPU's thread has up to 512 KB

typedef struct {
    void *words[5];
    bool has_started;
} resume_point;

static resume_point scheduler, fibers[MOST_FIBERS], *running;

__attribute__((noinline, noreturn)) static void jump(resume_point *to) { __builtin_longjmp(to->words, 1); }

__attribute__((noinline, noreturn)) static void start(void (*body)(void)) {
    char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    static ucontext_t context;
    if (stack == MAP_FAILED || mprotect(stack, GUARD_BYTES, PROT_NONE) || getcontext(&context)) abort();
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(&context, body, 0);
    setcontext(&context);
    abort();
}

void fiber_resume(unsigned index, void (*body)(void)) {
    running = &fibers[index];
    if (__builtin_setjmp(scheduler.words)) return;
    if (running->has_started) jump(running);
    running->has_started = true;
    start(body);
}

void fiber_yield(void) {
    if (!__builtin_setjmp(running->words)) jump(&scheduler);
}
