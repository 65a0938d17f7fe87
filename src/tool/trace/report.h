// What `heddle trace` writes once the program has ended.
#pragma once

#include "tool/trace/spools.h"

typedef struct {
    char **command;
    char *json_path, *page_path; // each may be NULL
    int64_t start_ns, end_ns;
    int wait_status;
} traced_run;

// The summary on stderr, and the files. False if one of those could not be written.
bool report(const traced_run *run, spool_folder *folder);
