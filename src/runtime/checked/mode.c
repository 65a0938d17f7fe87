#include "runtime/checked/checked.h"
#include "runtime/usage.h"

#include <heddle/launch.h>
#include <unistd.h>

static _Atomic pid_t checked_process;

void hd_turn_checks_on_(void) {
    if (!checked_process) checked_process = getpid();
}

bool hd_checks_are_on(void) { return checked_process; }

// After the destructors of all that use this library. A forked child has its parent's blocks, and a program that
// hd_check ends had no chance to free.
__attribute__((destructor)) static void list_leaks(void) {
    if (checked_process == getpid() && !hd_check_has_failed()) hd_usage_list_leaks();
}
