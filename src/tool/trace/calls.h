// --calls: prints each call on stderr, while the program runs.
#pragma once

#include "tool/trace/spools.h"

// Those that have come since the last time.
void print_new_calls(spool_folder *folder);

void end_printing_calls(void);
