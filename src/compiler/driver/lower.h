// Command lines for heddle-lower.
#pragma once

#include "compiler/driver/options.h"
#include "compiler/support/process.h"

// The stage's own arguments are still to be added: see lower/main.c.
command stage_command(const options *given, const char *stage, const char *settings);
