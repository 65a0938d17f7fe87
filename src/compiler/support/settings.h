// What heddle-cc tells heddle-lower about the user's flags: see lower_settings.
#pragma once

#include <stdbool.h>

extern const char *settings; // words, with spaces between them

bool has_setting(const char *text);
