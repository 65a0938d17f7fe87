// The traced program, which should not notice that this process stands between it and its caller.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

// From here on no signal ends this process, so that it can write the trace and clean up.
void hold_signals(void);

// Gives 0 or an errno. No shell stands in between.
int start_child(char **command, pid_t *child);

// Gives the wait status. Meanwhile it passes signals on, and calls `tick`, which may be NULL, 20 times a second.
int await_child(pid_t child, void (*tick)(void));

// If a signal killed the child, the same one kills this process. Otherwise it gives the child's exit status.
int end_as_child_did(int wait_status);
