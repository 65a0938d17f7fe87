// Where CUPTI's library lies, which is seldom on the loader's path.
#pragma once

#include <stdbool.h>

// Offers each likely path, the best first, until `accept` takes one. With `given`, which is a file or a folder, it
// looks nowhere else. `configured` is the same from the time of the build, and may be empty.
bool find_cupti(const char *given, const char *configured, bool (*accept)(const char *path));
