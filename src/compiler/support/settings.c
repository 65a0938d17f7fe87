#include "compiler/support/settings.h"

#include "compiler/support/memory.h"

const char *settings = "";

bool has_setting(const char *text) { return is_one_of(text, settings); }
