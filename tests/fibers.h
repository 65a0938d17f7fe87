// Fibers, for the items of one group. Sanitizers do not see them, so their code must not be instrumented.
#pragma once

enum { MOST_FIBERS = 1024 };

// Runs that fiber until it yields. The first time, it starts in `body`, which must never return.
void fiber_resume(unsigned index, void (*body)(void));
void fiber_yield(void);
