// Child processes. No shell stands in between.
#pragma once

#include "compiler/support/file.h"
#include "compiler/support/memory.h"

#include <sys/types.h>

typedef struct {
    strings arguments;
    const buffer *input;     // its standard input; NULL passes ours on
    const char *output_path; // its standard output; NULL captures it
    bool shares_streams;     // instead, it writes to our standard output and error

    // Set when it has ended.
    bool succeeded;
    buffer output, errors;

    pid_t pid;
    int output_descriptor, error_descriptor;
} command;

void command_start(command *child);
void command_finish(command *child, int wait_status);

// Starts the command and waits for it. SIGTERM ends both processes.
bool command_run(command *child);

// Calls the function in a copy of this process, so that nothing but its result lasts. If it fails, so does this one.
buffer compute_in_child(buffer (*function)(void *argument), void *argument);

// As a shell, or clang's response files, would read it back.
char *quote_argument(const char *argument);
