// -E, -M and -MM.
#pragma once

#include "compiler/driver/options.h"

bool preprocess(const options *given, const input *source);

// Refuses -E output that lacks what the kernel passes would have read.
void check_preprocessed_source(const char *path, buffer text);
