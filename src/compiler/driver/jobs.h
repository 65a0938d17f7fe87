// Runs the driver's commands, and cleans up if a signal ends it.
#pragma once

#include "compiler/support/process.h"

// Commands that run one after another, until one fails.
typedef struct {
    LIST(command) steps;
    size_t finished;
    bool failed;
} lane;

// Call once, before any file is made.
void jobs_begin(bool is_verbose);

// Runs the lanes side by side, on as many processors as there are.
void run_lanes(lane *lanes, size_t count);

bool run_job(command *job);

// The words from `first` on, as split_words reads them back.
char *quoted_line(strings words, size_t first);
