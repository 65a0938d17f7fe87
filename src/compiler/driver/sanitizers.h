// Which of the user's sanitizers watch the CPU's kernels too.
#pragma once

#include "compiler/driver/options.h"

bool sanitizes_addresses(const options *given);

// Clang's flags for those of UndefinedBehaviorSanitizer's checks that the user chose; empty for none.
strings behaviour_check_flags(const options *given);
