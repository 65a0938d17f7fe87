#pragma once

#include "compiler/support/memory.h"

// The arguments, with each "@file" replaced by the words in that file, as gcc reads them.
strings expand_response_files(strings arguments);

// The words of such a file, without their quotes.
strings split_words(const char *quoted);
