// Fibers, for the threads of one block. Sanitizers do not see them, so their code must not be instrumented.
#pragma once

// Runs that fiber until it yields. The first time, it starts in `body`, which must never return.
void fiber_resume(unsigned index, void (*body)(void));
void fiber_yield(void);
