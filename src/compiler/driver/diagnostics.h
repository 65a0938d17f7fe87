// Every pass reads the same source, and most say the same about it.
#pragma once

#include "compiler/support/file.h"
#include "compiler/support/memory.h"

// Prints the diagnostics in `log` that are not in `seen`, and adds them to it. True if there were any.
bool print_new_diagnostics(buffer log, strings *seen);
