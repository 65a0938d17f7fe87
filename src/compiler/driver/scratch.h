// Temporary files, which go when the driver ends.
#pragma once

// A path in a private folder, which is made on first use.
const char *scratch_path(const char *name);

// Also runs at exit.
void remove_scratch(void);
