// How the user's flags bear on kernels.
#pragma once

#include "compiler/driver/options.h"
#include "compiler/support/process.h"

// For the run of clang that reads the source for a target.
void add_kernel_flags(command *job, const options *given);

// One argument for heddle-lower, which its passes query with has_setting.
const char *lower_settings(const options *given);
