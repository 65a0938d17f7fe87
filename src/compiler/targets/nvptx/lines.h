// The PTX of a module that has line directives.
#pragma once

#include "compiler/support/file.h"

// Leaves only `.loc` and `.file`, in a form that ptxas reads.
buffer tidy_lines(buffer ptx);
